package io.phaseloop.conformance

import io.phaseloop.PhaseLoop
import io.phaseloop.coroutines.dispatchers
import io.phaseloop.coroutines.runTest
import io.phaseloop.reactor.ReactorTesting
import io.phaseloop.rxjava.RxTesting
import io.reactivex.rxjava3.core.Completable
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.launch
import org.assertj.core.api.Assertions.assertThat
import org.assertj.core.api.Assertions.assertThatThrownBy
import org.junit.jupiter.api.AfterEach
import org.junit.jupiter.api.Test
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource
import reactor.core.publisher.Mono

/** With the kit on the class path, each adapter's helper hears what a library would only log, on a bare driver too. */
class KitHelpersTest {
    private val driver = PhaseLoop.builder().driver()
    private val boom = IllegalStateException("expected by the test")

    @AfterEach fun close() = driver.close()

    @ParameterizedTest
    @ValueSource(booleans = [true, false])
    fun runTestThrowsTheFailureOfAStrayCoroutine(onTheLoop: Boolean) {
        val dispatcher = if (onTheLoop) driver.loop().dispatchers.check else Dispatchers.IO
        val thrown = runCatching { driver.runTest { CoroutineScope(dispatcher).launch { throw boom }.join() } }

        assertThat(thrown.exceptionOrNull()).isSameAs(boom)
    }

    @Test
    fun awaitDoneThrowsAnUndeliverableError() {
        val source = Completable.fromAction { Completable.error(boom).subscribe() }

        assertThatThrownBy { RxTesting.awaitDone(driver, source) }.isSameAs(boom)
    }

    @Test
    fun verifierThrowsADroppedError() {
        val source = Mono.fromRunnable<Int> { Mono.error<Int>(boom).subscribe() }

        assertThatThrownBy { ReactorTesting.verifier(driver) { source }.verifyComplete() }.isSameAs(boom)
    }
}
