package io.phaseloop.coroutines

import io.phaseloop.LoopClosedException
import io.phaseloop.Phase
import io.phaseloop.PhaseLoop
import java.util.Collections
import java.util.concurrent.CountDownLatch
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.Job
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows

/** Visits to and from the loop, while it closes and afterwards. */
class WithContextTest {
    private val log = Collections.synchronizedList(mutableListOf<String>())
    private val away = CountDownLatch(1)
    private val mayReturn = CountDownLatch(1)

    private suspend fun visitAnotherThread(loop: PhaseLoop) {
        try {
            withContext(Dispatchers.IO) {
                away.countDown()
                mayReturn.awaitOrFail()
            }
            withContext(loop.dispatchers.check) { log += "went on" }
        } finally {
            log += if (loop.inLoop()) "finally in ${loop.phase()}" else "finally elsewhere"
        }
    }

    private fun PhaseLoop.closeDuringTheVisit(beginClosing: PhaseLoop.() -> Unit) {
        away.awaitOrFail()
        beginClosing()
        setImmediate(mayReturn::countDown)
    }

    @Test
    fun closingFinishesAMainThatIsAway() {
        runPhaseLoop { loop ->
            loop.setImmediate { loop.closeDuringTheVisit(PhaseLoop::shutdown) }
            visitAnotherThread(loop)
        }
        assertThat(log).containsExactly("went on", "finally in MICROTASK")
    }

    @Test
    fun closingFinishesAChildOfTheScopeThatIsAway() {
        PhaseLoop.run { loop ->
            loop.scope.launch { visitAnotherThread(loop) }
            loop.setImmediate { loop.closeDuringTheVisit(PhaseLoop::shutdown) }
        }
        assertThat(log).containsExactly("went on", "finally in MICROTASK")
    }

    @Test
    fun closingFinishesACallWhoseAsyncFunctionIsAway() {
        PhaseLoop.start().use { loop ->
            val call = loop.submit {
                loop.setImmediate { loop.closeDuringTheVisit(PhaseLoop::shutdown) }
                loop.promise { visitAnotherThread(loop) }
            }
            call.get()
        }
        assertThat(log).containsExactly("went on", "finally in MICROTASK")
    }

    @Test
    fun closingNeverMissesACoroutineThatIsOnItsWayBack() {
        val visits = runPhaseLoop { loop ->
            loop.shutdown()
            (1..2_000).count { withContext(Dispatchers.Default) { true } }
        }
        assertThat(visits).isEqualTo(2_000)
    }

    @Test
    fun cutCancelsAMainThatIsAwayAndWaitsForItToComeBack() {
        assertThrows<LoopClosedException> {
            runPhaseLoop { loop ->
                loop.setImmediate { loop.closeDuringTheVisit(PhaseLoop::shutdownNow) }
                visitAnotherThread(loop)
            }
        }
        assertThat(log).containsExactly("finally in MICROTASK")
    }

    @Test
    fun coroutineOfAnotherScopeThatComesBackTooLateFinishesElsewhere() {
        val job =
            PhaseLoop.start().use { loop ->
                CoroutineScope(loop.dispatchers.microtask)
                    .launch { visitAnotherThread(loop) }
                    .also { away.awaitOrFail() }
            }
        mayReturn.countDown()
        job.joinBlocking()
        assertThat(job.isCancelled).isTrue()
        assertThat(log).containsExactly("finally elsewhere")
    }

    @EachPhase
    fun visitorIsAdmittedByAClosingLoop(phase: Phase) {
        lateinit var job: Job
        PhaseLoop.run { loop ->
            loop.shutdown()
            loop.setImmediate {
                onAnotherThread {
                    job =
                        CoroutineScope(Dispatchers.Unconfined).launch {
                            log += withContext(loop.dispatchers[phase]) { "${loop.phase()}" }
                        }
                }
            }
        }
        job.joinBlocking()
        assertThat(log).containsExactly("$phase")
    }

    @EachPhase
    fun visitorOfAnEndedLoopIsToldWhyAndMayCarryOn(phase: Phase) {
        val loop = PhaseLoop.start().apply { close() }
        val thrown = blocking {
            assertThrows<CancellationException> { withContext(loop.dispatchers[phase]) { log += "ran" } }
        }
        assertThat(thrown).hasRootCauseInstanceOf(LoopClosedException::class.java)
        assertThat(log).isEmpty()
    }
}
