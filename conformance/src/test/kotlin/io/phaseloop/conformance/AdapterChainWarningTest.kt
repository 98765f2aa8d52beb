package io.phaseloop.conformance

import io.phaseloop.PhaseLoop
import io.phaseloop.coroutines.dispatchers
import io.phaseloop.coroutines.scope
import io.phaseloop.reactor.ReactorLoop
import io.phaseloop.rxjava.RxLoop
import io.reactivex.rxjava3.core.Scheduler as RxScheduler
import io.reactivex.rxjava3.core.Single
import java.time.Duration
import java.util.concurrent.LinkedBlockingQueue
import java.util.logging.Logger
import kotlinx.coroutines.launch
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import reactor.core.publisher.Mono
import reactor.core.scheduler.Scheduler

/** The watchdog names the user's method in an endless chain that runs through an adapter. */
class AdapterChainWarningTest {
    @Volatile private var goesOn = false

    @Test
    fun reactor() {
        assertThat(warningFor { resubscribeToMono(ReactorLoop.schedulers(it).nextTick()) })
            .contains("a nextTick chain", "resubscribeToMono")
    }

    @Test
    fun rxJava() {
        assertThat(warningFor { resubscribeToSingle(RxLoop.schedulers(it).microtask()) })
            .contains("a microtask chain", "resubscribeToSingle")
    }

    @Test
    fun coroutines() {
        assertThat(warningFor { it.scope.launch(it.dispatchers.nextTick) { keepYielding() } })
            .contains("a nextTick chain", "keepYielding")
    }

    private fun resubscribeToMono(scheduler: Scheduler) {
        Mono.just(1).publishOn(scheduler).subscribe { if (goesOn) resubscribeToMono(scheduler) }
    }

    private fun resubscribeToSingle(scheduler: RxScheduler) {
        Single.just(1).observeOn(scheduler).subscribe { _ -> if (goesOn) resubscribeToSingle(scheduler) }
    }

    private suspend fun keepYielding() {
        do yield() while (goesOn)
    }

    private fun warningFor(chain: (PhaseLoop) -> Unit): String {
        // One link first, so that loading the library's classes is not what holds up the watched loop.
        PhaseLoop.run { chain(it) }

        val warnings = LinkedBlockingQueue<String>()
        val logger = Logger.getLogger("io.phaseloop")
        logger.setFilter { !("loop \"starved\"" in it.message && warnings.add(it.message)) }
        goesOn = true
        val loop = PhaseLoop.builder().name("starved").stallThreshold(Duration.ofSeconds(1)).start()
        try {
            loop.execute { chain(loop) }
            return warnings.take()
        } finally {
            goesOn = false
            loop.close()
            logger.filter = null
        }
    }
}
