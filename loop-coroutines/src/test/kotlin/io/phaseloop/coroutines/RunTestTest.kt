package io.phaseloop.coroutines

import io.phaseloop.PhaseLoop
import java.time.Duration
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.async
import kotlinx.coroutines.awaitCancellation
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch
import kotlinx.coroutines.test.runTest
import kotlinx.coroutines.withContext
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AfterEach
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.assertThrows

class RunTestTest {
    private val driver by lazy { PhaseLoop.builder().driver() }
    private val boom = Boom()

    @AfterEach fun close() = driver.close()

    @Test
    fun advancesUntilTheBodyAndItsChildrenEndAndLeavesTheLoopOpen() {
        var fired = false
        driver.runTest { loop ->
            loop.setTimeout({ fired = true }, 7_200_000)
            launch { delay(3_600_000) }
        }
        assertThat(driver.clock().elapsed()).isEqualTo(Duration.ofHours(1))
        assertThat(fired).isFalse()
        driver.runTest { delay(3_600_001) }
        assertThat(fired).isTrue()
    }

    @Test
    fun waitsForAnotherThread() {
        var value = 0
        driver.runTest { value = withContext(Dispatchers.Default) { 1.also { delay(5) } } }
        assertThat(value).isEqualTo(1)
    }

    @Test
    fun failureOfTheBodyIsThrownAsItIs() {
        val failure = AssertionError("expected")
        assertThat(assertThrows<AssertionError> { driver.runTest { delay(1).also { throw failure } } })
            .isSameAs(failure)
    }

    @Test
    fun failureInTheLoopsScopeFailsTheTest() {
        val thrown =
            assertThrows<Boom> { driver.runTest { loop -> loop.scope.launch(Dispatchers.IO) { throw boom }.join() } }
        assertThat(thrown).isSameAs(boom)
    }

    @Test
    fun bodyThatNeverEndsFailsAfterTheRealTimeLimit() {
        PhaseLoop.builder().realTimeLimit(Duration.ofMillis(20)).driver().use { hasty ->
            val thrown = assertThrows<IllegalStateException> { hasty.runTest { awaitCancellation() } }
            assertThat(thrown).hasMessageContaining(": main coroutine")
        }
    }

    @Test
    fun insideTheLibrarysRunTestTheDriverIsAdvancedBeforeAwaiting() = runTest {
        val slow = async(driver.loop().dispatchers.check) { "value".also { delay(1_000) } }
        driver.runUntilIdle()
        assertThat(slow.await()).isEqualTo("value")
    }

    @Test
    fun insideACallbackItIsRefused() {
        driver.runTest {
            delay(1)
            assertThat(assertThrows<IllegalStateException> { driver.runTest {} }).hasMessageContaining("runTest()")
        }
    }
}
