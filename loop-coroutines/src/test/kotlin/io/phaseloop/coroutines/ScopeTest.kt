package io.phaseloop.coroutines

import io.phaseloop.LoopClosedException
import io.phaseloop.Phase
import io.phaseloop.spi.TestPort
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineName
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.TimeoutCancellationException
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.cancel
import kotlinx.coroutines.delay
import kotlinx.coroutines.job
import kotlinx.coroutines.launch
import kotlinx.coroutines.plus
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeout
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows

class ScopeTest {
    private val log = mutableListOf<String>()
    private val boom = Boom()

    @Test
    fun mainStartsInMainContinuesAsAMicrotaskAndWaitsForChildrenAndTimers() {
        val value = runVirtual { loop ->
            loop.setTimeout({ log += "timer" }, 20)
            launch {
                delay(10)
                log += "child"
            }
            log += "${loop.phase()}"
            yield()
            log += "${loop.phase()}"
            42
        }
        assertThat(value).isEqualTo(42)
        assertThat(log).containsExactly("MAIN", "MICROTASK", "child", "timer")
    }

    @Test
    fun failureOfMainClosesTheLoopAndIsThrown() {
        val thrown =
            assertThrows<Boom> {
                runVirtual { loop ->
                    loop.setInterval({}, 1)
                    loop.scope.launch {
                        try {
                            awaitCancellation()
                        } finally {
                            log += "finally in ${loop.phase()}"
                        }
                    }
                    launch { throw boom }
                }
            }
        assertThat(thrown).isSameAs(boom)
        assertThat(log).containsExactly("finally in MICROTASK")
    }

    @Test
    fun timeoutOfMainIsThrown() {
        assertThrows<TimeoutCancellationException> { runVirtual { withTimeout(5) { awaitCancellation() } } }
    }

    @Test
    fun uncaughtExceptionOfACallbackIsThrown() {
        val thrown = assertThrows<Boom> { runVirtual { loop -> loop.setImmediate { throw boom }.also { delay(10) } } }
        assertThat(thrown).isSameAs(boom)
    }

    @Test
    fun failureOfMainsCleanUpAfterAnAbortIsNotSwallowed() {
        val late = Boom("late")
        val reported = CompletableDeferred<Throwable>()
        val builder = virtual().onUncaughtException { reported.complete(it) }
        val thrown =
            assertThrows<Boom> {
                runPhaseLoop(builder) { loop ->
                    TestPort.of(loop).abort(boom)
                    runCatching { delay(1) }.onFailure { throw late }
                }
            }
        assertThat(thrown).isSameAs(boom)
        assertThat(thrown.suppressed.singleOrNull() ?: blocking { reported.await() }).isSameAs(late)
    }

    @Test
    fun mainThatClosingCutsShortThrows() {
        assertThrows<LoopClosedException> { runVirtual { loop -> loop.shutdownNow().also { delay(10) } } }
    }

    @Test
    fun nestedRunIsRefusedAndLeavesTheLoopIntact() {
        val message = runVirtual {
            assertThrows<IllegalStateException> { runPhaseLoop {} }.message.also { delay(1) }
        }
        assertThat(message).contains("inside a callback")
    }

    @Test
    fun scopeKeepsTheLoopAliveExactlyWhileItHasChildren() {
        virtual().driver().use { driver ->
            val loop = driver.loop()
            val gate = CompletableDeferred<Unit>()
            val derived = loop.scope + CoroutineName("derived")
            assertThat(loop.activeResources()).isEmpty()
            derived.launch { gate.await() }
            driver.runUntilIdle()
            assertThat(loop.activeResources()).hasSize(1)
            gate.complete(Unit)
            driver.runUntilIdle()
            assertThat(loop.activeResources()).isEmpty()
        }
    }

    @Test
    fun childOnAnotherThreadKeepsARunLoopAlive() {
        virtual().run { loop ->
            val gate = CompletableDeferred<Unit>()
            loop.onceBeforeExit { log += "beforeExit" }
            loop.setTimeout({ gate.complete(Unit) }, 5)
            loop.scope.launch(Dispatchers.IO) {
                gate.await()
                withContext(loop.dispatchers.check) { log += "${loop.phase()}" }
            }
        }
        assertThat(log).containsExactly("${Phase.CHECK}", "beforeExit")
    }

    @Test
    fun failedLaunchIsAnUncaughtExceptionAndSparesItsSiblings() {
        virtual()
            .onUncaughtException { log += "uncaught ${it.message}" }
            .run { loop ->
                loop.scope.launch { log += "sibling".also { delay(1) } }
                loop.scope.launch { throw boom }
                loop.scope.async { throw Boom("kept for await") }.start()
            }
        assertThat(log).containsExactly("uncaught boom", "sibling")
    }

    @Test
    fun failedLaunchOnAnotherThreadAbortsARunLoop() {
        val thrown = assertThrows<Boom> { virtual().run { loop -> loop.scope.launch(Dispatchers.IO) { throw boom } } }
        assertThat(thrown).isSameAs(boom)
    }

    @Test
    fun cancellingTheScopeSparesMainAndAsyncFunctions() {
        val value = runVirtual { loop ->
            val child = loop.scope.launch { awaitCancellation() }
            val earlier = loop.promise { 1.also { delay(5) } }
            assertThat(loop.scope.coroutineContext.job.children.toList()).containsExactly(child)
            loop.scope.cancel()
            earlier.await() + loop.promise { 2 }.await()
        }
        assertThat(value).isEqualTo(3)
    }
}
