package io.phaseloop.coroutines

import io.phaseloop.AbortController
import io.phaseloop.AbortException
import io.phaseloop.AbortSignal
import io.phaseloop.LoopClosedException
import io.phaseloop.PhaseLoop
import io.phaseloop.Promise
import java.util.concurrent.CountDownLatch
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.TimeoutCancellationException
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeout
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows

class AsyncFunctionTest {
    private val log = mutableListOf<String>()
    private val boom = Boom()

    @Test
    fun startsAtOnceAndSettlesAsItReturns() {
        virtual().run { loop ->
            loop.promise { log.add("body") }.thenRun { log += "returned at once" }
            loop.promise { Promise.resolve(1).await() }.thenRun { log += "returned after one await" }
            Promise.resolve(0).thenRun { log += "1" }.thenRun { log += "2" }
            log += "main"
        }
        assertThat(log).containsExactly("body", "main", "returned at once", "1", "returned after one await", "2")
    }

    @Test
    fun failureRejectsThePromiseAndSparesTheScope() {
        runVirtual {
            assertThat(assertThrows<Boom> { promise<Int> { throw boom }.await() }).isSameAs(boom)
            assertThat(assertThrows<Boom> { promise { launch { throw boom } }.await() }).isSameAs(boom)
            delay(1)
        }
    }

    @Test
    fun failureThatNobodyAwaitsIsAnUnhandledRejection() {
        assertThrows<Boom> { virtual().run { loop -> loop.promise<Int> { throw boom } } }
        assertThrows<TimeoutCancellationException> {
            virtual().run { loop -> loop.promise { withTimeout(1) { delay(5) } } }
        }
    }

    @Test
    fun awaitingAPromiseThatNeverSettlesLetsTheLoopEndAsInNode() {
        val finished = CountDownLatch(1)
        virtual().run { loop ->
            loop.promise {
                try {
                    Promise.withResolvers<Int>().promise().await()
                } finally {
                    finished.countDown()
                }
            }
        }
        finished.awaitOrFail()
    }

    @Test
    fun workOnAnotherThreadKeepsTheLoopAlive() {
        PhaseLoop.run { loop ->
            val function = loop.promise {
                loop.sleep(1).await()
                withContext(Dispatchers.Default) { delay(5) }
                val fromChild = Promise.withResolvers<String>()
                launch { fromChild.resolve(withContext(Dispatchers.Default) { "value".also { delay(5) } }) }
                launch(Dispatchers.Default) { delay(20) }
                fromChild.promise().await()
            }
            function.thenAccept { log += it }
        }
        assertThat(log).containsExactly("value")
    }

    @Test
    fun abortCancelsTheFunctionAndRejectsWithTheReason() {
        runVirtual { loop ->
            val controller = AbortController()
            val function = loop.promise(controller.signal()) { delay(1_000) }
            controller.abort(boom)
            assertThat(assertThrows<AbortException> { function.await() }).hasCause(boom)
            assertThat(loop.millis).isZero()
        }
    }

    @Test
    fun signalThatIsAbortedAlreadySkipsTheBody() {
        runVirtual { loop ->
            assertThrows<AbortException> { loop.promise(AbortSignal.abort()) { log += "ran" }.await() }
        }
        assertThat(log).isEmpty()
    }

    @Test
    fun cancellingTheScopeCancelsItsFunctionWithNoUnhandledRejection() {
        runVirtual {
            lateinit var function: Promise<Unit>
            launch(start = CoroutineStart.UNDISPATCHED) { function = promise { awaitCancellation() } }.cancel()
            delay(1)
            assertThrows<CancellationException> { function.await() }
        }
    }

    @Test
    fun closingRejectsThePromiseOnTheLoop() {
        virtual().run { loop ->
            loop.promise { delay(1_000) }
            loop.promise { loop.sleep(1_000).await() }.catchingAccept { log += "${it is LoopClosedException}" }
            loop.shutdownNow()
        }
        assertThat(log).containsExactly("true")
    }

    @Test
    fun offTheLoopItIsRefusedBeforeItRuns() {
        PhaseLoop.start().use { loop ->
            assertThat(assertThrows<IllegalStateException> { loop.promise { log += "ran" } })
                .hasMessageContaining("promise() was called on thread")
            assertThat(assertThrows<IllegalStateException> { loop.scope.promise { log += "ran" } })
                .hasMessageContaining("needs a loop")
        }
        assertThat(log).isEmpty()
    }

    private suspend fun awaitForEver() = Promise.withResolvers<Unit>().promise().await()

    /** Whether the function keeps the loop alive once all timers have run, and again once the gate has opened. */
    private fun holds(function: suspend CoroutineScope.(PhaseLoop, CompletableDeferred<Unit>) -> Unit): List<Boolean> =
        virtual().driver().use { driver ->
            val loop = driver.loop()
            val gate = CompletableDeferred<Unit>()
            loop.promise { function(loop, gate) }
            List(2) {
                driver.runUntilIdle()
                loop.activeResources().isNotEmpty().also { onAnotherThread { gate.complete(Unit) } }
            }
        }

    @Test
    fun awaitingInsideAScopedBlockLetsTheLoopEnd() {
        assertThat(holds { _, _ -> coroutineScope { awaitForEver() } }).containsOnly(false)
        assertThat(holds { loop, _ -> withContext(loop.dispatchers.check) { awaitForEver() } }).containsOnly(false)
        assertThat(holds { _, _ -> withAbortSignal(AbortController().signal()) { awaitForEver() } }).containsOnly(false)
    }

    @Test
    fun awaitingLetsTheLoopEndOnceTheChildrenHaveEnded() {
        val held = holds { _, gate ->
            launch { delay(5) }
            launch(Dispatchers.Unconfined) { gate.await() }
            coroutineScope {
                launch { delay(10) }
                awaitForEver()
            }
        }
        assertThat(held).containsExactly(true, false)
    }

    @Test
    fun awaitOfAChildOrOneThatIsOverDoesNotLetTheLoopEnd() {
        val byChild = holds { _, gate -> launch { awaitForEver() }.also { gate.await() }.cancel() }
        val afterAwait = holds { loop, gate ->
            launch { delay(10) }
            loop.sleep(5).await()
            gate.await()
        }
        assertThat(listOf(byChild, afterAwait)).containsOnly(listOf(true, false))
    }

    @Test
    fun functionBelongsToItsOwnLoopWhereAThreadDrivesTwo() {
        virtual().driver().use { first ->
            virtual().driver().use {
                val loop = first.loop()
                val functions = listOf(loop.promise { delay(5) }, loop.scope.promise { delay(10) })
                assertThat(functions.map { it.loop() }).containsOnly(loop)
                functions.forEach { first.await(it) }
                assertThat(loop.millis).isEqualTo(10)
            }
        }
    }
}
