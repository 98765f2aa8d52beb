package io.phaseloop.coroutines

import io.phaseloop.AsyncLocal
import io.phaseloop.LoopClosedException
import io.phaseloop.PhaseLoop
import java.util.Collections
import java.util.concurrent.CountDownLatch
import java.util.concurrent.RejectedExecutionException
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Job
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeout
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows

class OffloadDispatcherTest {
    private val log = Collections.synchronizedList(mutableListOf<String>())

    @Test
    fun keepsTheLoopAliveForACoroutineOfAnyScope() {
        PhaseLoop.run { loop ->
            val onlyTheWorkIsLeft = CountDownLatch(1)
            loop.setTimeout(onlyTheWorkIsLeft::countDown, 1)
            CoroutineScope(loop.offloadDispatcher).launch {
                onlyTheWorkIsLeft.awaitOrFail()
                log += "on the loop: ${loop.inLoop()}"
                withContext(loop.dispatchers.check) { log += "${loop.phase()}" }
            }
        }
        assertThat(log).containsExactly("on the loop: false", "CHECK")
    }

    @Test
    fun holdsVirtualTimeExceptWhileItDelays() {
        runVirtual { loop ->
            withTimeout(11) {
                withContext(loop.offloadDispatcher) {
                    repeat(200) { yield() }
                    delay(10)
                    log += "${loop.millis} ${loop.inLoop()}"
                }
            }
        }
        assertThat(log).containsExactly("10 false")
    }

    @Test
    fun coroutineSeesOnlyTheValuesInItsContext() {
        val request = AsyncLocal<String>()
        runVirtual { loop ->
            request.run("dispatcher's") { launch(loop.offloadDispatcher) { log += "${request.get()}" } }
            launch(loop.offloadDispatcher + request.asContextElement("own")) { log += "${request.get()}" }
        }
        assertThat(log).containsExactlyInAnyOrder("null", "own")
    }

    @Test
    fun failedMainInterruptsWhatIsBlockedWithNoFurtherFailure() {
        val blocked = CountDownLatch(1)
        val thrown =
            assertThrows<Boom> {
                runPhaseLoop { loop ->
                    loop.scope.launch(loop.offloadDispatcher) {
                        try {
                            blocked.countDown()
                            CountDownLatch(1).await()
                        } finally {
                            log += "finally"
                        }
                    }
                    blocked.awaitOrFail()
                    throw Boom()
                }
            }
        assertThat(thrown.suppressed).isEmpty()
        assertThat(log).containsExactly("finally")
    }

    @Test
    fun coroutineThatNeverGetsAThreadIsCancelled() {
        for (end in listOf<PhaseLoop.() -> Unit>({ shutdownNow() }, { throw Boom() })) {
            lateinit var job: Job
            runCatching {
                virtual()
                    .offloadExecutor {}
                    .run { loop ->
                        job = loop.scope.launch(loop.offloadDispatcher) { log += "ran" }
                        loop.end()
                    }
            }
            job.joinBlocking()
            job.invokeOnCompletion { log += "${it?.cause is LoopClosedException}" }
        }
        assertThat(log).containsExactly("true", "true")
    }

    @Test
    fun refusalByTheExecutorOrAnEndedLoopCancelsTheBlock() {
        val builder = virtual().offloadExecutor { throw RejectedExecutionException("full") }
        val loop =
            runPhaseLoop(builder) { loop ->
                val thrown =
                    assertThrows<CancellationException> { withContext(loop.offloadDispatcher) { log += "ran" } }
                assertThat(thrown).hasRootCauseMessage("full")
                loop
            }
        blocking { assertThrows<CancellationException> { withContext(loop.offloadDispatcher) { log += "ran" } } }
        assertThat(log).isEmpty()
    }
}
