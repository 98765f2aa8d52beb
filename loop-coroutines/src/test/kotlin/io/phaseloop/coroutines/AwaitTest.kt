package io.phaseloop.coroutines

import io.phaseloop.PerPhase
import io.phaseloop.Phase
import io.phaseloop.PhaseLoop
import io.phaseloop.Promise
import java.lang.ref.WeakReference
import java.util.concurrent.CountDownLatch
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.asContextElement
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeoutOrNull
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows

class AwaitTest {
    private val log = mutableListOf<String>()
    private val boom = Boom()

    private fun countMicrotasks(
        loop: PhaseLoop,
        from: Int = 1,
    ) {
        loop.queueMicrotask {
            log += "$from"
            if (from < 3) countMicrotasks(loop, from + 1)
        }
    }

    @EachPhase
    fun awaitOfASettledPromiseCostsOneMicrotaskOnAnyDispatcherOfTheLoop(phase: Phase) {
        runVirtual { loop ->
            withContext(loop.dispatchers[phase]) {
                countMicrotasks(loop)
                log += "${Promise.resolve("value").await()} in ${loop.phase()}"
                log += "${assertThrows<Boom> { Promise.reject<Int>(boom).await() }.message}"
            }
        }
        assertThat(log).containsExactly("1", "value in MICROTASK", "2", "boom", "3")
    }

    /** The compiler gives a function a continuation class unless each of its suspensions is a tail call. */
    @Test
    fun onlyAwaitOfAPendingPromiseNeedsAContinuationOfItsOwn() {
        val bytecode = checkNotNull(javaClass.getResource("AwaitPromiseKt.class")).readText(Charsets.ISO_8859_1)
        assertThat(bytecode).contains("Kt\$awaitPending$1").doesNotContain("Kt\$await$1")
    }

    @EachPhase
    fun awaitOfAPendingPromiseIsOneThen(phase: Phase) {
        runVirtual { loop ->
            val later = Promise.withResolvers<String?>()
            later.promise().thenRun { log += "before" }
            launch(loop.dispatchers[phase], CoroutineStart.UNDISPATCHED) {
                log += "${later.promise().await()} in ${loop.phase()}"
            }
            later.promise().thenRun { log += "after" }
            loop.setTimeout({ later.resolve(null) }, 5)
        }
        assertThat(log).containsExactly("before", "null in MICROTASK", "after")
    }

    @Test
    fun reasonArrivesAsItIs() {
        val reason = java.io.IOException("checked")
        runVirtual { loop ->
            assertThat(runCatching { Promise.reject<Int>(reason).await() }.exceptionOrNull()).isSameAs(reason)
            assertThat(runCatching { loop.sleep(1).thenRun { throw reason }.await() }.exceptionOrNull())
                .isSameAs(reason)
        }
    }

    @Test
    fun lateAwaitOfARejectionIsALateCatch() {
        val builder =
            virtual().onUnhandledRejection { _, _ -> log += "unhandled" }.onRejectionHandled { log += "handled" }
        runPhaseLoop(builder) {
            val rejected = Promise.reject<Int>(boom)
            delay(1)
            assertThrows<Boom> { rejected.await() }
        }
        assertThat(log).containsExactly("unhandled", "handled")
    }

    @Test
    fun cancellationEndsTheWaitAndLeavesThePromise() {
        runVirtual { loop ->
            val slow = loop.sleep(100).then { "value" }
            log += "${withTimeoutOrNull(10) { slow.await() }}@${loop.millis}"
            log += "${slow.await()}@${loop.millis}"
        }
        assertThat(log).containsExactly("null@10", "value@100")
    }

    @Test
    fun coroutineCancelledBeforeItsMicrotaskDoesNotGoOn() {
        runVirtual { loop ->
            val later = Promise.withResolvers<String>()
            val jobs =
                listOf(
                    launch(start = CoroutineStart.UNDISPATCHED) { log += Promise.resolve("settled").await() },
                    launch(start = CoroutineStart.UNDISPATCHED) { log += later.promise().await() },
                    launch(start = CoroutineStart.UNDISPATCHED) { log += "${loop.awaitCheck()}" },
                )
            later.resolve("pending")
            jobs.forEach { it.cancel() }
        }
        assertThat(log).isEmpty()
    }

    @Test
    fun promiseThatLivesOnDoesNotKeepACancelledCoroutine() {
        runVirtual { loop ->
            val never = Promise.withResolvers<Int>()
            val waiter = WeakReference(launch { never.promise().await() })
            yield()
            waiter.get()?.cancel()
            loop.awaitCheck()
            assertCollected(listOf(waiter))
            never.resolve(1)
        }
    }

    @Test
    fun longAwaitLoopDoesNotGrowTheStack() {
        val sum = runVirtual { (1..50_000).sumOf { Promise.resolve(1).await() } }
        assertThat(sum).isEqualTo(50_000)
    }

    @Test
    fun onAnotherDispatcherAwaitsContinueThere() {
        runPhaseLoop { loop ->
            val value = loop.sleep(1).then { "value" }
            val failure = loop.sleep(1).thenRun { throw boom }.also { it.catchingAccept {} }
            withContext(Dispatchers.Default) {
                log += "${value.await()} ${loop.inLoop()}"
                assertThat(assertThrows<Boom> { failure.await() }).isSameAs(boom)
                loop.awaitCheck()
                log += "check ${loop.inLoop()}"
            }
        }
        assertThat(log).containsExactly("value false", "check false")
    }

    @Test
    fun promiseOfAnotherLoopIsAwaitedOnThisOne() {
        PhaseLoop.start().use { other ->
            val foreign = blocking { withContext(other.dispatchers.poll) { other.sleep(5).then { "value" } } }
            assertThat(runPhaseLoop { loop -> foreign.await() to loop.inLoop() }).isEqualTo("value" to true)
        }
    }

    @Test
    fun awaitBegunOnAnotherThreadContinuesOnTheLoop() {
        runVirtual { loop ->
            val ready = Promise.resolve("value")
            onAnotherThread {
                launch(start = CoroutineStart.UNDISPATCHED) { log += "${ready.await()} in ${loop.phase()}" }
            }
        }
        assertThat(log).containsExactly("value in MICROTASK")
    }

    @EachPhase
    fun awaitPhaseIsOneCallbackOfThatPhaseFromEveryDispatcher(target: Phase) {
        for (from in PerPhase.PHASES.toList()) {
            log.clear()
            runVirtual { loop ->
                withContext(loop.dispatchers[from]) {
                    loop.schedulers()[target].execute { log += "before" }
                    launch(start = CoroutineStart.UNDISPATCHED) {
                        loop.awaitPhase(target)
                        log += "${loop.phase()}"
                    }
                    loop.schedulers()[target].execute { log += "after" }
                }
            }
            assertThat(log).describedAs("from $from").containsExactly("before", "$target", "after")
        }
    }

    @Test
    fun namedFormsReachTheirPhasesUntilTheNextSuspension() {
        runVirtual { loop ->
            val steps =
                with(loop) { listOf(::awaitNextTick, ::awaitMicrotask, ::awaitTimers, ::awaitCheck, ::awaitPoll) }
            for (step in steps) {
                step()
                log += "${loop.phase()}"
            }
            yield()
            log += "${loop.phase()}"
            assertThat(assertThrows<IllegalArgumentException> { loop.awaitPhase(Phase.IDLE) })
                .hasMessageContaining("IDLE")
        }
        assertThat(log).containsExactly("NEXT_TICK", "MICROTASK", "TIMERS", "CHECK", "POLL", "MICROTASK")
    }

    @Test
    fun resumptionInPlaceRestoresTheCoroutinesThreadLocals() {
        val local = ThreadLocal<String>()
        runVirtual { loop ->
            loop.setImmediate { log += "${local.get()}" }
            withContext(local.asContextElement("mine")) {
                loop.awaitCheck()
                log += local.get()
                Promise.resolve(1).await()
                log += local.get()
                loop.sleep(1).await()
                log += local.get()
            }
        }
        assertThat(log).containsExactly("null", "mine", "mine", "mine")
    }

    @Test
    fun waitForABlockedLoopCanBeCancelledFromAnotherDispatcher() {
        PhaseLoop.start().use { loop ->
            val release = CountDownLatch(1)
            loop.execute { release.awaitOrFail() }
            assertThat(blocking { withTimeoutOrNull(1) { loop.awaitCheck() } }).isNull()
            release.countDown()
        }
    }
}
