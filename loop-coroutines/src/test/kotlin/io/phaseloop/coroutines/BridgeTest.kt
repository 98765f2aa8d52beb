package io.phaseloop.coroutines

import io.phaseloop.AbortController
import io.phaseloop.AbortException
import io.phaseloop.AbortSignal
import io.phaseloop.LoopClosedException
import io.phaseloop.Phase
import io.phaseloop.PhaseLoop
import io.phaseloop.Promise
import java.lang.ref.WeakReference
import java.util.concurrent.CountDownLatch
import java.util.concurrent.RejectedExecutionException
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.Job
import kotlinx.coroutines.NonCancellable
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.flow.onEach
import kotlinx.coroutines.future.await
import kotlinx.coroutines.job
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows

class BridgeTest {
    private val log = mutableListOf<String>()
    private val boom = Boom()

    @Test
    fun supplierRunsOnTheLoopAndItsOutcomeReachesAnyThread() {
        PhaseLoop.start().use { loop ->
            assertThat(blocking { loop.deferredFromPromise { Promise.resolve(loop.phase()) }.await() })
                .isEqualTo(Phase.POLL)
            assertThrows<Boom> { blocking { loop.deferredFromPromise { Promise.reject<Int>(boom) }.await() } }
            assertThrows<Boom> { blocking { loop.deferredFromPromise<Int> { throw boom }.await() } }
        }
    }

    /**
     * Off the loop, `await` goes through a future, which the library reads one way if it is done and another if not.
     */
    @Test
    fun abortKeepsItsTypeOffTheLoop() {
        PhaseLoop.start().use { loop ->
            val controller = AbortController(loop)
            val sleep = loop.call { loop.sleep(60_000, controller.signal()) }.get()
            blocking {
                val early = async(start = CoroutineStart.UNDISPATCHED) { runCatching { sleep.await() } }
                controller.abort(boom)
                assertThat(early.await().exceptionOrNull()).isInstanceOf(AbortException::class.java).hasCause(boom)
            }
            val done = loop.call { sleep.toFuture() }.get()
            done.handle { _, _ -> }.get()
            assertThat(blocking { runCatching { done.await() }.exceptionOrNull() })
                .isInstanceOf(AbortException::class.java)
                .hasCause(boom)
        }
    }

    @Test
    fun cancellingTheDeferredAbortsTheSuppliersSignal() {
        PhaseLoop.start().use { loop ->
            val begun = CountDownLatch(1)
            val aborted = CountDownLatch(1)
            val deferred = loop.deferredFromPromise { signal ->
                signal.onAbort { aborted.countDown() }
                loop.sleep(60_000, signal).also { begun.countDown() }
            }
            begun.awaitOrFail()
            deferred.cancel()
            aborted.awaitOrFail()
        }
    }

    @Test
    fun deferredFailsWhenTheLoopEndsOrRefuses() {
        val loop = PhaseLoop.start()
        val cutShort = loop.deferredFromPromise { Promise.withResolvers<Int>().promise() }
        loop.close()
        assertThrows<LoopClosedException> { blocking { cutShort.await() } }
        val refused = loop.deferredFromPromise { Promise.resolve(1) }
        assertThrows<RejectedExecutionException> { blocking { refused.await() } }
    }

    @Test
    fun promiseAndDeferredCarryValuesAndFailuresBothWays() {
        runPhaseLoop { loop ->
            val lazy = async(Dispatchers.Default, CoroutineStart.LAZY) { 1 }
            assertThat(lazy.toPromise().asDeferred().await()).isEqualTo(1)
            val failed = loop.scope.async { throw boom }
            assertThat(assertThrows<Boom> { failed.toPromise().asDeferred().await() }).isSameAs(boom)
        }
    }

    @Test
    fun abortCancelsABridgedDeferredAndClosingDoesNot() {
        val aborted = CompletableDeferred<Int?>()
        val closed = CompletableDeferred<Int?>()
        virtual().run { loop ->
            aborted.toPromise(AbortSignal.timeout(5)).catchingAccept { log += it.javaClass.simpleName }
            closed.toPromise().catchingAccept { log += it.javaClass.simpleName }
            loop.setTimeout(loop::shutdown, 10)
        }
        assertThat(log).containsExactly("AbortException", "LoopClosedException")
        assertThat(aborted.isCancelled).isTrue()
        assertThat(closed.isActive).isTrue()
    }

    @Test
    fun abortCancelsTheBlockAndNotItsCaller() {
        runVirtual { loop ->
            assertThat(withAbortSignal(AbortSignal.timeout(10)) { 1.also { delay(5) } }).isEqualTo(1)
            val controller = AbortController()
            loop.setTimeout({ controller.abort(boom) }, 5)
            val thrown = assertThrows<AbortException> { withAbortSignal(controller.signal()) { awaitCancellation() } }
            assertThat(thrown.cause).isSameAs(boom)
            assertThrows<AbortException> { withAbortSignal(controller.signal()) { log += "ran" } }
            delay(1)
        }
        assertThat(log).isEmpty()
    }

    @Test
    fun abortFailsAFlow() {
        runVirtual {
            val slow = flowOf(1, 2, 3).onEach { delay(10) }.abortOn(AbortSignal.timeout(25))
            assertThrows<AbortException> { slow.collect { log += "$it" } }
        }
        assertThat(log).containsExactly("1", "2")
    }

    @Test
    fun jobOnAnotherThreadHearsAnAbortThatRacesWithItsRegistration() {
        runVirtual {
            val controller = AbortController()
            val job = Job()
            onAnotherThread { job.cancelOn(controller.signal()) }
            controller.abort()
            job.join()
            assertThat(job.isCancelled).isTrue()
        }
    }

    @Test
    fun signalThatLivesOnDoesNotKeepAFinishedJob() {
        runVirtual { loop ->
            val controller = AbortController()
            val job = WeakReference(launch {}.cancelOn(controller.signal()))
            loop.awaitCheck()
            assertCollected(listOf(job))
            controller.abort()
        }
    }

    @Test
    fun signalOfAJobIsAbortedAsCancellationBeginsAndNotBySuccess() {
        runVirtual { loop ->
            val job =
                launch(start = CoroutineStart.UNDISPATCHED) {
                    val work = loop.sleep(1_000, coroutineContext.job.asAbortSignal(loop))
                    withContext(NonCancellable) { assertThrows<AbortException> { work.await() } }
                }
            job.cancel()
            job.join()
            assertThat(loop.millis).isZero()
            assertThat(job.asAbortSignal(loop).aborted()).isTrue()
            assertThat(launch {}.apply { join() }.asAbortSignal(loop).aborted()).isFalse()
        }
    }

    @Test
    fun abortKeepsItsCauseThroughStackTraceRecovery() {
        runVirtual { loop ->
            val signal = AbortSignal.abort(boom)
            val waits =
                listOf<suspend () -> Any?>(
                    { withContext(loop.dispatchers.check) { loop.sleep(1, signal).await() } },
                    { loop.sleep(1, signal).asDeferred().await() },
                    { flowOf(1).abortOn(signal).collect {} },
                )
            waits.forEach { assertThat(assertThrows<AbortException> { it() }.cause).isSameAs(boom) }
        }
    }

    @Test
    fun offTheLoopAnAbortHasOneTypeWhetherItComesBeforeTheAwaitOrDuringIt() {
        val failures = mutableListOf<Throwable?>()
        lateinit var aborted: Promise<*>
        fun awaitElsewhere() = onAnotherThread {
            CoroutineScope(Dispatchers.Unconfined).launch {
                failures += runCatching { aborted.await() }.exceptionOrNull()
            }
        }
        virtual().run { loop ->
            val controller = AbortController()
            aborted = loop.sleep(1_000, controller.signal())
            awaitElsewhere()
            loop.setTimeout({ controller.abort(boom) }, 1)
        }
        awaitElsewhere()
        assertThat(failures).hasSize(2).allMatch { it is AbortException && it.cause === boom }
    }

    @Test
    fun lambdaWithNoParameterPicksTheFormWithNoSignal() {
        PhaseLoop.start().use { loop ->
            assertThat(loop.submit { Promise.resolve(1) }.get()).isEqualTo(1)
            assertThat(loop.submit { signal -> Promise.resolve(signal.aborted()) }.get()).isFalse()
        }
    }
}
