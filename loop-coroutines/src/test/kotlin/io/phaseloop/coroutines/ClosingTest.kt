package io.phaseloop.coroutines

import io.phaseloop.AbortSignal
import io.phaseloop.LoopClosedException
import io.phaseloop.Promise
import io.phaseloop.events.Event
import io.phaseloop.events.EventEmitter
import java.lang.ref.Reference
import java.lang.ref.WeakReference
import java.time.Duration
import java.util.concurrent.Callable
import java.util.concurrent.Executors
import java.util.concurrent.RejectedExecutionException
import kotlinx.coroutines.AbstractCoroutine
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineExceptionHandler
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.InternalCoroutinesApi
import kotlinx.coroutines.Job
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.SupervisorJob
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.catch
import kotlinx.coroutines.flow.collect
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeoutOrNull
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AfterEach
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows

/** The two stages of closing, and the waits that the loop must not keep in memory. */
class ClosingTest {
    private val log = mutableListOf<String>()
    private val driver = virtual().driver()
    private val loop = driver.loop()
    private val line = Event.named<String>("line")
    private val anotherScope =
        CoroutineScope(
            SupervisorJob() + loop.dispatchers.check + CoroutineExceptionHandler { _, e -> log += "uncaught $e" }
        )

    @AfterEach fun closeLoop() = driver.close()

    private fun closeGracefully() {
        loop.shutdown()
        driver.runUntilIdle()
        assertThat(loop.terminated()).isCompleted()
    }

    private suspend fun awaitForEver() = Promise.withResolvers<Unit>().promise().await()

    private fun cleanUpWith(cleanUp: suspend () -> Unit): suspend CoroutineScope.() -> Unit = {
        try {
            awaitCancellation()
        } finally {
            withContext(NonCancellable) { cleanUp() }
        }
    }

    /** The two halves of `launch`, with the shutdown between them. */
    @Test
    @OptIn(InternalCoroutinesApi::class)
    fun launchThatIsAcceptedButNotYetDispatchedFinishes() {
        val launcher = Executors.newSingleThreadExecutor()
        try {
            val context = loop.scope.coroutineContext
            val accepted = launcher.submit(Callable { object : AbstractCoroutine<Unit>(context, true, true) {} }).get()
            loop.shutdown()
            driver.advanceBy(Duration.ofMillis(1))
            launcher.submit { accepted.start(CoroutineStart.DEFAULT, Unit) { log += "ran" } }.get()
        } finally {
            launcher.shutdown()
        }
        closeGracefully()
        assertThat(log).containsExactly("ran")
    }

    @Test
    fun acceptedLaunchesAndPendingDelaysFinish() {
        loop.scope.launch {
            repeat(3) { delay(300) }
            log += "three delays"
        }
        loop.scope.launch { loop.sleep(800).await().also { log += "sleep" } }
        anotherScope.launch { log += "timeout ${withTimeoutOrNull(700) { awaitCancellation() }}" }
        driver.advanceBy(Duration.ofMillis(200))
        closeGracefully()
        assertThat(log).containsExactly("timeout null", "sleep", "three delays")
        assertThat(loop.millis).isEqualTo(900)
    }

    @Test
    fun launchesThatNothingCouldResumeInTimeDoNotProlongClosing() {
        val jobs = listOf(loop.scope.launch { awaitCancellation() }, loop.scope.launch { delay(3_600_000) })
        loop.setInterval({}, 3_600_000)
        closeGracefully()
        assertThat(jobs).allMatch { it.isCancelled && it.isCompleted }
        assertThat(loop.millis).isZero()
    }

    @Test
    fun closingRefusesALaunchFromAnotherThreadButNotOneFromTheLoop() {
        loop.shutdown()
        lateinit var refused: Job
        onAnotherThread { refused = loop.scope.launch { log += "foreign" } }
        assertThat(refused.isCancelled).isTrue()
        refused.invokeOnCompletion { log += "${it?.cause is RejectedExecutionException}" }
        loop.scope.launch { log += "own" }
        closeGracefully()
        assertThat(log).containsExactlyInAnyOrder("true", "own")
    }

    @Test
    fun cleanUpMayAwaitOffloadsAfterTheCut() {
        val flush = cleanUpWith {
            repeat(2) { log += loop.offload { "flushed" }.await() }
            log += withContext(loop.offloadDispatcher) { "closed" }
        }
        loop.scope.launch(block = flush)
        loop.promise(block = flush)
        closeGracefully()
        assertThat(log).containsExactlyInAnyOrder("flushed", "flushed", "flushed", "flushed", "closed", "closed")
    }

    @Test
    fun cleanUpThatAwaitsADeadPromiseDoesNotHoldUpTheEnd() {
        val stuck = cleanUpWith { loop.sleep(1).await() }
        val job = loop.scope.launch(block = stuck)
        loop.promise(block = stuck)
        loop.scope.promise(block = stuck)
        closeGracefully()
        job.joinBlocking()
    }

    @Test
    fun cutIsNeverAnUncaughtFailure() {
        val sleep = loop.sleep(3_600_000)
        val jobs =
            listOf(
                anotherScope.launch { sleep.await() },
                anotherScope.launch { awaitForEver() },
                loop.scope.launch { withContext(NonCancellable) { sleep.await() } },
                loop.scope.launch {
                    withContext(NonCancellable) { EventEmitter().events(line, 1, EventOverflow.ERROR).collect() }
                },
            )
        loop.promise { sleep.await() }.then { it }
        closeGracefully()
        assertThat(jobs).allMatch { it.isCancelled && it.isCompleted }
        assertThat(log).isEmpty()
    }

    @Test
    fun emitOnDeliversWhatItHoldsAndAFallbackGetsThroughTheNext() {
        val stuck = flow {
            repeat(3) { emit("held") }
            loop.shutdownNow()
            awaitCancellation()
        }
        anotherScope.launch {
            stuck
                .emitOn(loop.dispatchers.poll)
                .catch { emit(it.javaClass.simpleName) }
                .emitOn(loop.dispatchers.check)
                .collect { log += "$it ${loop.phase()}" }
        }
        driver.runUntilIdle()
        assertThat(log).containsExactly("held CHECK", "held CHECK", "held CHECK", "LoopClosedException CHECK")
    }

    private fun handOutSignals(): List<AbortSignal> {
        val signals = mutableListOf(anotherScope.launch { awaitCancellation() }.asAbortSignal(loop))
        loop.deferredFromPromise { signal -> Promise.withResolvers<Unit>().promise().also { signals += signal } }
        driver.runUntilIdle()
        assertThat(signals).hasSize(2).noneMatch { it.aborted() }
        return signals
    }

    @Test
    fun cutAbortsEverySignalThatWasHandedOut() {
        val signals = handOutSignals()
        closeGracefully()
        assertThat(signals).allMatch { it.reason() is LoopClosedException }
    }

    @Test
    fun abortOfTheLoopDoesSoToo() {
        val signals = handOutSignals()
        loop.nextTick { throw Boom() }
        assertThrows<Boom> { driver.runUntilIdle() }
        assertThat(signals).allMatch { it.reason() is LoopClosedException }
    }

    @Test
    fun waitsOnDroppedSourcesAreCollected() {
        val sessions = mutableListOf<WeakReference<Any>>()
        suspend fun inSession(wait: suspend () -> Unit) {
            val session = Any().also { sessions += WeakReference(it) }
            wait()
            log += "$session"
        }
        loop.promise { inSession { EventEmitter().once(line).await() } }
        val waits =
            listOf<suspend () -> Unit>(
                { awaitForEver() },
                { EventEmitter().events(line, 1, EventOverflow.ERROR).collect() },
                { flow<Int> { awaitForEver() }.emitOn(loop.dispatchers.check).collect() },
            )
        waits.forEach { CoroutineScope(loop.dispatchers.microtask).launch { inSession(it) } }
        driver.runUntilIdle()
        assertThat(sessions).hasSize(4)
        assertCollected(sessions)
    }

    @Test
    fun asyncFunctionIsCancelledIfItsPromiseIsReachableOrItDoesMoreThanAwait() {
        val pending = Promise.withResolvers<Unit>()
        for (wait in
            listOf<suspend () -> Unit>({ pending.promise().await() }, { CompletableDeferred<Unit>().await() })) {
            loop.promise { runCatching { wait() }.also { log += "told" } }
        }
        assertCollected(listOf(WeakReference(Any())))
        closeGracefully()
        assertThat(log).containsExactly("told", "told")
        Reference.reachabilityFence(pending)
    }

    @Test
    fun delaysCancelledBeforeTheyReachABusyLoopDoNotPileUp() {
        val early = mutableListOf<WeakReference<Any>>()
        onAnotherThread {
            CoroutineScope(loop.dispatchers.timers).launch(start = CoroutineStart.UNDISPATCHED) {
                repeat(20_000) { n -> withTimeoutOrNull(3_600_000) { if (n < 10) early += WeakReference(this) } }
            }
        }
        assertThat(early).hasSize(10)
        assertCollected(early)
        driver.runUntilIdle()
        assertThat(loop.millis).isZero()
    }
}
