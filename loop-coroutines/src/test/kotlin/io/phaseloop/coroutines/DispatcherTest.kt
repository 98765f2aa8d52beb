package io.phaseloop.coroutines

import io.phaseloop.Phase
import io.phaseloop.PhaseLoop
import java.lang.ref.WeakReference
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.delay
import kotlinx.coroutines.joinAll
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows

class DispatcherTest {
    private val log = mutableListOf<String>()

    @EachPhase
    fun coroutineFromTheLoopRunsInThePhase(phase: Phase) {
        assertThat(runVirtual { loop -> async(loop.dispatchers[phase]) { loop.phase() }.await() }).isEqualTo(phase)
    }

    @EachPhase
    fun coroutineFromAnotherThreadRunsInThePhase(phase: Phase) {
        PhaseLoop.start().use { loop ->
            assertThat(blocking { withContext(loop.dispatchers[phase]) { loop.phase() } }).isEqualTo(phase)
        }
    }

    @EachPhase
    fun delayedCoroutineContinuesInThePhaseOnTime(phase: Phase) {
        runVirtual { loop ->
            withContext(loop.dispatchers[phase]) {
                val start = loop.millis
                delay(10)
                log += "${loop.phase()} after ${loop.millis - start}"
            }
        }
        assertThat(log).containsExactly("$phase after 10")
    }

    @EachPhase
    fun delayBegunOnAnotherThreadCountsFromThereAndContinuesInThePhase(phase: Phase) {
        runVirtual { loop ->
            onAnotherThread {
                launch(loop.dispatchers[phase], CoroutineStart.UNDISPATCHED) {
                    delay(10)
                    log += "${loop.phase()} at ${loop.millis}"
                }
            }
            loop.busy(4)
        }
        assertThat(log).containsExactly("$phase at 10")
    }

    @EachPhase
    fun dispatchFromTheLoopDoesNotOvertakeAnEarlierOneFromAnotherThread(phase: Phase) {
        runVirtual { loop ->
            onAnotherThread { launch(loop.dispatchers[phase]) { log += "foreign in ${loop.phase()}" } }
            launch(loop.dispatchers[phase]) { log += "own in ${loop.phase()}" }
        }
        assertThat(log).containsExactly("foreign in $phase", "own in $phase")
    }

    @EachPhase
    fun equalDelaysKeepTheirOrderAcrossThreads(phase: Phase) {
        runVirtual { loop ->
            fun start(label: String) {
                launch(loop.dispatchers[phase], CoroutineStart.UNDISPATCHED) {
                    delay(5)
                    log += label
                }
            }
            onAnotherThread { start("foreign") }
            start("own")
        }
        assertThat(log).containsExactly("foreign", "own")
    }

    @Test
    fun launchesRunInNodesOrder() {
        runVirtual { loop ->
            launch(loop.dispatchers.timers) { log += "timer" }
            launch(loop.dispatchers.check) { log += "immediate" }
            launch(loop.dispatchers.poll) { log += "poll" }
            launch {
                log += "microtask"
                launch(loop.dispatchers.nextTick) { log += "tick from microtask" }
            }
            launch(loop.dispatchers.nextTick) { log += "tick" }
            log += "${loop.phase()}"
        }
        assertThat(log)
            .containsExactly("MAIN", "tick", "microtask", "tick from microtask", "poll", "immediate", "timer")
    }

    @Test
    fun thereIsOneDispatcherForEachLoopAndPhase() {
        val first = runVirtual { loop -> loop.dispatchers.toList() + loop.dispatchers.toList() }
        val second = runVirtual { loop -> loop.dispatchers.toList() }
        assertThat(first.toSet()).hasSize(5).doesNotContainAnyElementsOf(second)
    }

    @Test
    fun endedLoopIsNotRetained() {
        assertCollected(listOf(runVirtual { loop -> WeakReference(loop.also { it.scope.launch { delay(1) } }) }))
    }

    @Test
    fun withContextHopsInAndBackButNotForTheSameDispatcher() {
        runVirtual { loop ->
            withContext(loop.dispatchers.microtask) { log += "${loop.phase()}" }
            withContext(loop.dispatchers.check) { log += "${loop.phase()}" }
            log += "${loop.phase()}"
        }
        assertThat(log).containsExactly("MAIN", "CHECK", "MICROTASK")
    }

    @Test
    fun limitedParallelismStillGivesOneCallbackForEachTask() {
        runVirtual { loop ->
            val limited = loop.dispatchers.check.limitedParallelism(1)
            assertThat(limited).isSameAs(loop.dispatchers.check)
            assertThrows<IllegalArgumentException> { limited.limitedParallelism(0) }
            List(2) { n -> launch(limited) { loop.nextTick { log += "tick $n" }.also { log += "task $n" } } }.joinAll()
        }
        assertThat(log).containsExactly("task 0", "tick 0", "task 1", "tick 1")
    }

    @Test
    fun yieldOnCheckLetsTimersRunAndYieldOnMicrotaskDoesNot() {
        for (phase in listOf(Phase.CHECK, Phase.MICROTASK)) {
            runVirtual { loop ->
                withContext(loop.dispatchers[phase]) {
                    var fired = false
                    loop.setTimeout({ fired = true }, 1)
                    loop.busy(5)
                    repeat(3) { yield() }
                    log += "$phase $fired"
                }
            }
        }
        assertThat(log).containsExactly("CHECK true", "MICROTASK false")
    }

    @Test
    fun cancelledCoroutineStillRunsItsFinallyInThePhase() {
        runVirtual { loop ->
            val job =
                launch(loop.dispatchers.check, CoroutineStart.UNDISPATCHED) {
                    try {
                        yield()
                    } finally {
                        log += "${loop.phase()}"
                    }
                }
            job.cancel()
        }
        assertThat(log).containsExactly("CHECK")
    }

    @Test
    fun manyProducersEachKeepTheirOrder() {
        PhaseLoop.start().use { loop ->
            val seen = List(3) { mutableListOf<Int>() }
            blocking {
                for (list in seen) {
                    launch(Dispatchers.IO) { repeat(2_000) { n -> launch(loop.dispatchers.check) { list += n } } }
                }
            }
            assertThat(seen).allMatch { it == List(2_000) { n -> n } }
        }
    }

    @Test
    fun dispatchersOfAnEndedLoopCancelTheirCoroutines() {
        val loop = PhaseLoop.start().apply { close() }
        val job = CoroutineScope(loop.dispatchers.check).launch { log += "ran" }
        job.joinBlocking()
        assertThat(job.isCancelled).isTrue()
        assertThat(log).isEmpty()
    }
}
