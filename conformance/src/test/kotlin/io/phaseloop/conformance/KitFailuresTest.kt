package io.phaseloop.conformance

import io.phaseloop.LoopDriver
import io.phaseloop.PhaseLoop
import io.phaseloop.Promise
import io.phaseloop.coroutines.await
import io.phaseloop.coroutines.dispatchers
import io.phaseloop.coroutines.runTest
import io.phaseloop.coroutines.scope
import io.phaseloop.net.TcpServer
import io.phaseloop.net.TcpSocket
import io.phaseloop.reactor.ReactorLoop
import io.phaseloop.rxjava.RxLoop
import io.phaseloop.test.PhaseLoopTest
import io.reactivex.rxjava3.core.Completable
import io.reactivex.rxjava3.core.Single
import java.io.IOException
import java.time.Duration
import java.util.concurrent.CompletableFuture
import java.util.concurrent.TimeUnit.SECONDS
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource
import org.junit.platform.engine.TestExecutionResult
import org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod
import org.junit.platform.testkit.engine.EngineTestKit
import reactor.core.publisher.Flux
import reactor.core.publisher.Mono

class KitFailuresTest {
    private fun failureOf(sample: String): Throwable =
        EngineTestKit.engine("junit-jupiter")
            .selectors(selectMethod(Failing::class.java, Failing::class.java.methods.single { it.name == sample }))
            .execute()
            .testEvents()
            .failed()
            .list()
            .single()
            .getRequiredPayload(TestExecutionResult::class.java)
            .throwable
            .get()

    @ParameterizedTest
    @ValueSource(
        strings = ["reactorDrops", "reactorTaskThrows", "rxHasNoHandler", "coroutineFails", "childOfLoopFails"]
    )
    fun lastResortErrorFailsTheTestWithItsCause(sample: String) {
        val causes = generateSequence(failureOf(sample)) { it.cause }.toList()

        assertThat(causes.last()).isInstanceOf(IOException::class.java).hasMessage("boom")
    }

    @Test
    fun leakedServerAndSocketAreNamedWithTheirLines() {
        assertThat(failureOf("leaksSockets").message)
            .containsPattern("(?i)server.*, created at KitFailuresTest.kt:\\d+")
            .containsPattern("(?i)socket.*, created at KitFailuresTest.kt:\\d+")
    }

    @ParameterizedTest
    @ValueSource(strings = ["leaksReactorInterval", "leaksRxTimer", "leaksCoroutine"])
    fun leakThroughAnAdapterNamesTheUsersLine(sample: String) {
        assertThat(failureOf(sample).message).containsPattern("of 5000 ms, created at KitFailuresTest.kt:\\d+")
    }

    @Test
    fun coroutineThatNeverLetsTheLoopTurnIsARunaway() {
        assertThat(failureOf("awaitsForever")).hasMessageContainingAll("microtask chain", "KitFailuresTest.kt")
    }

    @PhaseLoopTest(runawayLimit = 1000)
    class Failing {
        private fun boom(): Unit = throw IOException("boom")

        @Test
        fun reactorDrops(loop: PhaseLoop) {
            Mono.error<Unit>(IOException("boom")).publishOn(ReactorLoop.schedulers(loop).check()).subscribe()
        }

        @Test
        fun reactorTaskThrows(loop: PhaseLoop) {
            ReactorLoop.schedulers(loop).check().schedule(::boom)
        }

        @Test
        fun rxHasNoHandler(loop: PhaseLoop) {
            Completable.error(IOException("boom")).observeOn(RxLoop.schedulers(loop).check()).subscribe()
        }

        @Test
        fun coroutineFails(loop: PhaseLoop) {
            CoroutineScope(loop.dispatchers.check).launch { boom() }
        }

        @Test
        fun childOfLoopFails(loop: PhaseLoop) {
            loop.scope.launch { boom() }
        }

        @Test
        fun leaksSockets(loop: PhaseLoop, driver: LoopDriver) {
            val accepted = CompletableFuture<TcpSocket>()
            val server = TcpServer(loop) { accepted.complete(it) }.listen(0)
            TcpSocket.connect(loop, server.port())
            driver.await(accepted)
        }

        @Test
        fun leaksReactorInterval(loop: PhaseLoop) {
            Flux.interval(Duration.ofSeconds(5), ReactorLoop.schedulers(loop).timers()).subscribe()
        }

        @Test
        fun leaksRxTimer(loop: PhaseLoop) {
            Single.timer(5, SECONDS, RxLoop.schedulers(loop).check()).subscribe()
        }

        @Test
        fun leaksCoroutine(loop: PhaseLoop) {
            loop.scope.launch { delay(5000) }
        }

        @Test fun awaitsForever(driver: LoopDriver) = driver.runTest { while (true) Promise.resolve(1).await() }
    }
}
