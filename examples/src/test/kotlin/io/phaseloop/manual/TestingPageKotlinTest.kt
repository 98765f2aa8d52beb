package io.phaseloop.manual

import app.cash.turbine.test
import io.phaseloop.LoopDriver
import io.phaseloop.coroutines.asAbortSignal
import io.phaseloop.coroutines.await
import io.phaseloop.coroutines.dispatchers
import io.phaseloop.coroutines.runTest
import io.phaseloop.test.OrderLog
import io.phaseloop.test.PhaseLoopTest
import io.phaseloop.test.RaceExplorer
import io.phaseloop.test.StandIn
import io.phaseloop.test.Step.step
import kotlin.time.Duration.Companion.minutes
import kotlinx.coroutines.delay
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.flow.flowOn
import kotlinx.coroutines.job
import kotlinx.coroutines.withTimeoutOrNull
import org.assertj.core.api.Assertions.assertThat
import org.assertj.core.api.Assertions.assertThatThrownBy
import org.junit.jupiter.api.Test

class TestingPageKotlinTest {
    // snippet
    @Test
    @PhaseLoopTest
    fun suspends(driver: LoopDriver, log: OrderLog) = driver.runTest {
        delay(60_000)
        log.record("woke")
        log.assertSteps(step("woke").at(60_000))
    }

    // end snippet

    // snippet
    @Test
    @PhaseLoopTest
    fun emitsAfterAMinute(driver: LoopDriver) = driver.runTest { loop ->
        delayedFlow.flowOn(loop.dispatchers.microtask).test(timeout = 2.minutes) {
            assertThat(awaitItem()).isEqualTo("late")
            awaitComplete()
        }
    }

    // end snippet

    @Test
    @PhaseLoopTest
    fun turbineNeedsBothHalvesOfTheRecipe(driver: LoopDriver) {
        assertThatThrownBy { driver.runTest { delayedFlow.test(timeout = 2.minutes) { awaitItem() } } }
            .hasMessageContaining("No value produced in 2m")
        assertThatThrownBy { driver.runTest { delayedFlow.flowOn(it.dispatchers.microtask).test { awaitItem() } } }
            .hasMessageContaining("No value produced in 3s")
    }

    @Test
    fun standInServesACoroutineAndHearsOfItsTimeout() {
        val found =
            RaceExplorer().explore { driver, log ->
                driver.runTest { loop ->
                    val prices = StandIn(loop, "prices") { 42 }
                    // snippet
                    val price =
                        withTimeoutOrNull(2000) { prices.call(coroutineContext.job.asAbortSignal(loop)).await() }
                    // end snippet
                    log.record("$price, ${prices.abortedCalls()} aborted")
                }
            }

        assertThat(found.orders().flatMap { it.labels() }).contains("42, 0 aborted", "null, 1 aborted")
        assertThat(found.coverage()).startsWith("Exhaustive")
    }

    private val delayedFlow = flow {
        delay(60_000)
        emit("late")
    }
}
