package io.phaseloop.manual

import io.phaseloop.LoopDriver
import io.phaseloop.coroutines.runTest
import io.phaseloop.test.OrderLog
import io.phaseloop.test.PhaseLoopTest
import io.phaseloop.test.Step.step
import kotlinx.coroutines.delay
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
}
