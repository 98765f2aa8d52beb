package io.phaseloop.coroutines

import io.phaseloop.Phase
import io.phaseloop.PhaseLoop
import java.lang.ref.WeakReference
import kotlin.time.Duration.Companion.days
import kotlin.time.Duration.Companion.nanoseconds
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.FlowPreview
import kotlinx.coroutines.TimeoutCancellationException
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.cancelAndJoin
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.debounce
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.map
import kotlinx.coroutines.flow.toList
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext
import kotlinx.coroutines.withTimeout
import kotlinx.coroutines.withTimeoutOrNull
import kotlinx.coroutines.yield
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.EnumSource

class TimeoutTest {
    @EachPhase
    fun timeoutFollowsTheLoopsClockAndIsCaughtInThePhase(phase: Phase) {
        runVirtual { loop ->
            withContext(loop.dispatchers[phase]) {
                val start = loop.millis
                assertThrows<TimeoutCancellationException> { withTimeout(1_000) { delay(5_000) } }
                assertThat(loop.phase()).isEqualTo(phase)
                // On the timers dispatcher the cancellation is dispatched as setTimeout(0).
                assertThat(loop.millis - start).isEqualTo(if (phase == Phase.TIMERS) 1_001 else 1_000)
                assertThat(loop.activeResources().map { it.toString() }).noneMatch { "timeout" in it }
            }
        }
    }

    @EachPhase
    fun onALateLoopTheTimeoutDoesNotOvertakeAnEarlierDelay(phase: Phase) {
        val result = runVirtual { loop ->
            withContext(loop.dispatchers[phase]) {
                loop.setTimeout({ loop.busy(200) }, 1)
                withTimeoutOrNull(100) { "value".also { delay(90) } }
            }
        }
        assertThat(result).isEqualTo("value")
    }

    @ParameterizedTest
    @EnumSource(names = ["CHECK", "POLL"])
    fun expiredTimeoutBeatsAYieldQueuedBeforeItFired(phase: Phase) {
        val result = runVirtual { loop ->
            withContext(loop.dispatchers[phase]) {
                launch(start = CoroutineStart.UNDISPATCHED) { delay(5) }
                withTimeoutOrNull(10) {
                    loop.busy(20)
                    yield()
                    "too late"
                }
            }
        }
        assertThat(result).isNull()
    }

    @EachPhase
    fun atEqualDeadlinesTheTimeoutWins(phase: Phase) {
        val result = runVirtual { loop ->
            withContext(loop.dispatchers[phase]) { withTimeoutOrNull(100) { delay(100) } }
        }
        assertThat(result).isNull()
    }

    @OptIn(FlowPreview::class)
    @Test
    fun debounceFollowsTheLoopsClock() {
        val typed = flow {
            for ((key, pause) in listOf("a" to 10L, "b" to 500L, "c" to 500L)) {
                emit(key)
                delay(pause)
            }
        }
        assertThat(runVirtual { loop -> typed.debounce(100).map { "$it@${loop.millis}" }.toList() })
            .containsExactly("b@110", "c@610")
    }

    @Test
    fun delaysRoundUpAndAHugeOneWaitsInFull() {
        runVirtual { loop ->
            delay(0)
            assertThat(loop.phase()).isEqualTo(Phase.MAIN)
            delay(1.nanoseconds)
            assertThat(loop.millis).isEqualTo(1)
            assertThat(withTimeoutOrNull(30.days) { delay(Long.MAX_VALUE - 1) }).isNull()
            assertThat(loop.millis).isEqualTo(30.days.inWholeMilliseconds + 1)
        }
    }

    @Test
    fun delayOnTheRealClockIsNeverEarly() {
        runPhaseLoop {
            repeat(10) {
                val start = System.nanoTime()
                delay(2)
                assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(2_000_000)
            }
        }
    }

    @Test
    fun cancellingFromAnotherThreadRemovesTheTimers() {
        val loop = runVirtual { loop ->
            val job = launch(start = CoroutineStart.UNDISPATCHED) { withTimeout(9_000) { delay(5_000) } }
            onAnotherThread { job.cancel() }
            loop
        }
        assertThat(loop.millis).isZero()
    }

    @Test
    fun timerBegunAndCancelledOnAnotherThreadNeverStarts() {
        val loop = runVirtual { loop ->
            onAnotherThread { launch(start = CoroutineStart.UNDISPATCHED) { delay(5_000) }.cancel() }
            loop
        }
        assertThat(loop.millis).isZero()
    }

    @Test
    fun aMillionCancelledTimeoutsLeaveNothingBehind() {
        runPhaseLoop { loop ->
            val samples = mutableListOf<WeakReference<Any>>()
            val neighbour = launch(start = CoroutineStart.UNDISPATCHED) { withTimeout(60_000) { awaitCancellation() } }
            val before = usedHeap()
            repeat(1_000_000) { n ->
                withTimeout(60_000L + n % 1_000) { if (n % 10_000 == 0) samples += WeakReference(this) }
            }
            assertThat(usedHeap() - before).isLessThan(8_000_000)
            assertCollected(samples.dropLast(1))
            assertThat(timersOf(loop)).hasSize(1)
            neighbour.cancelAndJoin()
            assertThat(timersOf(loop)).isEmpty()
        }
    }

    private fun timersOf(loop: PhaseLoop) = loop.activeResources().filter { "timeout" in it.toString() }

    @Suppress("ExplicitGarbageCollectionCall")
    private fun usedHeap(): Long {
        System.gc()
        return Runtime.getRuntime().run { totalMemory() - freeMemory() }
    }
}
