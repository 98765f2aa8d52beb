package io.phaseloop.conformance

import io.phaseloop.Phase
import io.phaseloop.PhaseLoop
import io.phaseloop.coroutines.await
import io.phaseloop.test.ExploreRaces
import io.phaseloop.test.OrderLog
import io.phaseloop.test.PhaseLoopTest
import io.phaseloop.test.Step.step
import java.io.IOException
import java.util.concurrent.TimeUnit.MILLISECONDS
import java.util.concurrent.TimeoutException
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.delay
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Assumptions.assumeFalse
import org.junit.jupiter.api.BeforeEach
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.Timeout
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource
import org.junit.platform.engine.TestExecutionResult
import org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod
import org.junit.platform.testkit.engine.EngineTestKit

/** Only JUnit 6 runs a `suspend fun`. `.ci/run` runs this class on it. */
class KitSuspendTest {
    @BeforeEach fun needsJUnit6() = assumeFalse(Test::class.java.`package`.implementationVersion.startsWith("5."))

    private fun outcomesOf(sample: String): List<Throwable?> =
        EngineTestKit.engine("junit-jupiter")
            .selectors(selectMethod(Samples::class.java, Samples::class.java.methods.single { it.name == sample }))
            .execute()
            .testEvents()
            .finished()
            .list()
            .map { it.getRequiredPayload(TestExecutionResult::class.java).throwable.orElse(null) }

    @ParameterizedTest
    @ValueSource(strings = ["delaysAndAwaits", "takesArguments", "isExplored"])
    fun testAndItsFixturesRunOnTheVirtualClock(sample: String) {
        assertThat(outcomesOf(sample)).isNotEmpty().containsOnlyNulls()
    }

    @ParameterizedTest
    @ValueSource(strings = ["failsAtOnce", "failsLater"])
    fun failureIsThrownAsItIs(sample: String) {
        assertThat(outcomesOf(sample).single()).isInstanceOf(IOException::class.java)
    }

    @Test
    fun testThatNeverEndsMeetsTheLimitOrItsTimeout() {
        assertThat(outcomesOf("meetsTheLimit").single()).hasMessageContaining("30 ms of real time")
        assertThat(outcomesOf("meetsItsTimeout").single()).isInstanceOf(TimeoutException::class.java)
    }

    @PhaseLoopTest
    class Samples {
        @BeforeEach suspend fun warmUp() = delay(HOUR)

        @Test
        suspend fun delaysAndAwaits(loop: PhaseLoop, log: OrderLog) {
            delay(HOUR)
            loop.sleep(HOUR).await()
            log.record("woke")
            log.assertSteps(step("woke").`in`(Phase.MICROTASK).at(3 * HOUR))
        }

        @ParameterizedTest
        @ValueSource(longs = [HOUR])
        suspend fun takesArguments(millis: Long, loop: PhaseLoop) {
            delay(millis)
            assertThat(loop.clock().currentTimeMillis()).isEqualTo(2 * HOUR)
        }

        @ExploreRaces
        suspend fun isExplored(loop: PhaseLoop) {
            assertThat(loop.offload { 1 }.await()).isEqualTo(1)
        }

        @Test suspend fun failsAtOnce(): Unit = throw IOException("boom")

        @Test
        suspend fun failsLater() {
            delay(1)
            failsAtOnce()
        }

        @Test @PhaseLoopTest(realTimeLimitMillis = 30) suspend fun meetsTheLimit(): Unit = awaitCancellation()

        @Test @Timeout(50, unit = MILLISECONDS) suspend fun meetsItsTimeout(): Unit = awaitCancellation()
    }

    private companion object {
        const val HOUR = 3_600_000L
    }
}
