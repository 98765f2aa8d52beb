package io.phaseloop.coroutines

import io.phaseloop.Phase
import io.phaseloop.PhaseLoop
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.TimeoutCancellationException
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.asFlow
import kotlinx.coroutines.flow.catch
import kotlinx.coroutines.flow.collect
import kotlinx.coroutines.flow.emptyFlow
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.flowOf
import kotlinx.coroutines.flow.flowOn
import kotlinx.coroutines.flow.map
import kotlinx.coroutines.flow.onCompletion
import kotlinx.coroutines.flow.onEach
import kotlinx.coroutines.flow.take
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.launch
import kotlinx.coroutines.withTimeout
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows

class EmitOnTest {
    private val log = mutableListOf<String>()

    @EachPhase
    fun eachSignalIsOneCallbackQueuedAsItIsEmitted(phase: Phase) {
        runVirtual { loop ->
            val source = flow {
                for (n in 1..2) {
                    emit(n)
                    loop.schedulers()[phase].execute { log += "plain $n" }
                }
            }
            source
                .emitOn(loop.dispatchers[phase])
                .onCompletion { log += "end in ${loop.phase()}" }
                .collect { log += "$it in ${loop.phase()}" }
        }
        assertThat(log).containsExactly("1 in $phase", "plain 1", "2 in $phase", "plain 2", "end in $phase")
    }

    @Test
    fun ticksRunBetweenElementsOfOneIteration() {
        runVirtual { loop ->
            val iterations = mutableSetOf<Long>()
            flowOf(1, null).emitOn(loop.dispatchers.check).collect {
                log += "$it"
                iterations += loop.metrics().iterations()
                loop.nextTick { log += "tick" }
            }
            assertThat(iterations).hasSize(1)
        }
        assertThat(log).containsExactly("1", "tick", "null", "tick")
    }

    @EachPhase
    fun failureStaysBehindTheElements(phase: Phase) {
        runVirtual { loop ->
            flowOf(1, 2)
                .onCompletion { throw Boom() }
                .emitOn(loop.dispatchers[phase])
                .catch { log += "${it.message} in ${loop.phase()}" }
                .collect { log += "$it" }
        }
        assertThat(log).containsExactly("1", "2", "boom in $phase")
    }

    @Test
    fun timeoutUpstreamIsAFailureLikeAnyOther() {
        assertThrows<TimeoutCancellationException> {
            runVirtual { loop -> flow<Int> { withTimeout(1) { delay(5) } }.emitOn(loop.dispatchers.check).collect() }
        }
    }

    @EachPhase
    fun collectorThatSuspendsStillGetsEachElementInThePhase(phase: Phase) {
        runVirtual { loop ->
            (1..3).asFlow().emitOn(loop.dispatchers[phase]).collect {
                log += "$it in ${loop.phase()}"
                delay(5)
            }
            log += "end in ${loop.phase()}"
        }
        assertThat(log).containsExactly("1 in $phase", "2 in $phase", "3 in $phase", "end in $phase")
    }

    @Test
    fun upstreamRunsAtMostPrefetchAheadAndNeverInTheTargetPhase() {
        runVirtual { loop ->
            var ahead = 0
            var furthest = 0
            val upstreamPhases = mutableSetOf<Phase>()
            val source =
                (1..50).asFlow().onEach {
                    furthest = maxOf(furthest, ++ahead)
                    upstreamPhases += loop.phase()
                }
            assertThat(source.emitOn(loop.dispatchers.check, prefetch = 4).onEach { ahead-- }.toList())
                .isEqualTo((1..50).toList())
            assertThat(furthest).isEqualTo(4)
            assertThat(upstreamPhases).containsExactly(Phase.MAIN, Phase.MICROTASK)
        }
    }

    @Test
    fun endlessSourceOnCheckLetsTimersRun() {
        assertThrows<TimeoutCancellationException> {
            runPhaseLoop { loop ->
                withTimeout(5) { generateSequence { 1 }.asFlow().emitOn(loop.dispatchers.check).collect() }
            }
        }
    }

    @Test
    fun stoppingEarlyCancelsTheUpstreamAndDiscardsTheRest() {
        val taken = runVirtual { loop ->
            flowOf(1, 2, 3)
                .onCompletion { runCatching { awaitCancellation() }.also { log += "cancelled" }.getOrThrow() }
                .emitOn(loop.dispatchers.check)
                .take(1)
                .toList()
        }
        assertThat(taken).containsExactly(1)
        assertThat(log).containsExactly("cancelled")
    }

    @EachPhase
    fun cancellationWakesAnIdleCollectorWhateverItsUpstreamIsDoing(phase: Phase) {
        val stuck = flow<Int> { awaitCancellation() }
        val swallowing = flow<Int> { runCatching { awaitCancellation() } }
        runVirtual { loop ->
            for (upstream in listOf(stuck, swallowing, emptyFlow(), flowOf(1))) {
                val collection =
                    launch(start = CoroutineStart.UNDISPATCHED) {
                        upstream
                            .emitOn(loop.dispatchers[phase])
                            .onCompletion { log += "cancelled: ${it is CancellationException}" }
                            .collect { log += "element" }
                    }
                collection.cancelAndJoin()
            }
        }
        assertThat(log).hasSize(4).containsOnly("cancelled: true")
    }

    @Test
    fun eachHopOfAChainKeepsItsPhase() {
        runVirtual { loop ->
            flowOf(1, 2)
                .flowOn(Dispatchers.Default)
                .emitOn(loop.dispatchers.timers)
                .map { "${loop.phase()}" }
                .emitOn(loop.dispatchers.nextTick)
                .collect { log += "$it ${loop.phase()}" }
        }
        assertThat(log).containsExactly("TIMERS NEXT_TICK", "TIMERS NEXT_TICK")
    }

    @Test
    fun collectorElsewhereIsRefusedUnlessFlowOnPutsThePhasedPartOnTheLoop() {
        PhaseLoop.start().use { loop ->
            val phases = flowOf(1).emitOn(loop.dispatchers.check).map { loop.phase() }
            assertThat(assertThrows<IllegalStateException> { blocking { phases.toList() } })
                .hasMessageContaining("flowOn")
            assertThat(blocking { phases.flowOn(loop.dispatchers.microtask).toList() }).containsExactly(Phase.CHECK)
        }
    }

    @Test
    fun badArgumentsAreNamed() {
        runVirtual { loop ->
            assertThat(assertThrows<IllegalArgumentException> { emptyFlow<Int>().emitOn(Dispatchers.IO) })
                .hasMessageContaining("loop.dispatchers")
            assertThat(assertThrows<IllegalArgumentException> { emptyFlow<Int>().emitOn(loop.dispatchers.check, 0) })
                .hasMessageContaining("prefetch")
        }
    }
}
