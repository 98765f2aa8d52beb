package io.phaseloop.conformance

import io.phaseloop.PhaseLoop
import io.phaseloop.coroutines.await
import io.phaseloop.coroutines.dispatchers
import io.phaseloop.coroutines.runTest
import io.phaseloop.fs.LoopFiles
import io.phaseloop.reactor.ReactorLoop
import io.phaseloop.rxjava.RxLoop
import io.phaseloop.test.OrderLog
import io.phaseloop.test.RaceExplorer
import io.phaseloop.test.Scenario
import io.phaseloop.test.StandIn
import io.reactivex.rxjava3.core.Single
import java.nio.file.Files
import java.nio.file.Path
import java.time.Duration
import java.util.concurrent.TimeUnit.MILLISECONDS
import kotlinx.coroutines.delay
import kotlinx.coroutines.launch
import kotlinx.coroutines.withTimeoutOrNull
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.Test
import org.junit.jupiter.api.io.TempDir
import reactor.core.publisher.Flux
import reactor.core.publisher.Mono

class PlantedRacesTest {
    private val explorer = RaceExplorer()

    /** The second order must be explained by this file's lines, and come again from its token. */
    private fun assertRace(plain: List<String>, raced: List<String>, scenario: Scenario) {
        val found = explorer.explore(scenario)

        assertThat(found.exhaustive()).isTrue()
        assertThat(found.orders().map { it.labels() }).containsExactly(plain, raced)
        val race = found.orders()[1]
        assertThat(race.explanation()).containsPattern("PlantedRacesTest.kt:\\d+")
        assertThat(explorer.replay(race.token(), scenario)).isEqualTo(race)
    }

    @Test
    fun reactorReplyCanLoseToItsTimeout() =
        assertRace(listOf("reply"), listOf("fallback")) { driver, log ->
            val timers = ReactorLoop.schedulers(driver.loop()).timers()
            Mono.delay(Duration.ofMillis(9), timers)
                .map { "reply" }
                .timeout(Duration.ofMillis(10), Mono.just("fallback"), timers)
                .subscribe(log::record)
        }

    @Test
    fun reactorIntervalCanStartLate() =
        assertRace(listOf("beat", "end"), listOf("end", "beat")) { driver, log ->
            val timers = ReactorLoop.schedulers(driver.loop()).timers()
            Mono.delay(Duration.ofMillis(10), timers).subscribe { log.record("end") }
            Flux.interval(Duration.ofMillis(9), timers).take(1).subscribe { log.record("beat") }
        }

    @Test
    fun rxAmbCanPickEitherSource() =
        assertRace(listOf("cache"), listOf("network")) { driver, log ->
            val schedulers = RxLoop.schedulers(driver.loop())
            Single.timer(1, MILLISECONDS, schedulers.timers())
                .map { "network" }
                .ambWith(Single.just("cache").subscribeOn(schedulers.check()))
                .subscribe(log::record)
        }

    @Test
    fun coroutineCanReadBeforeAnotherWrites() =
        assertRace(listOf("read written"), listOf("read unset")) { driver, log ->
            driver.runTest { loop ->
                var state = "unset"
                launch(loop.dispatchers.check) { state = "written" }
                delay(1)
                log.record("read $state")
            }
        }

    @Test
    fun standInCanLoseToACoroutinesTimeout() =
        assertRace(listOf("answer"), listOf("null")) { driver, log ->
            val service = StandIn(driver.loop(), "service") { "answer" }
            driver.runTest { log.record("${withTimeoutOrNull(2000) { service.call().await() }}") }
        }

    @Test
    fun twoFileReadsFinishInEitherOrder(@TempDir folder: Path) {
        val files = listOf("a", "b").map { Files.writeString(folder.resolve(it), it) }

        assertRace(listOf("a", "b"), listOf("b", "a")) { driver, log ->
            files.forEach { file -> LoopFiles.readFile(driver.loop(), file).thenAccept { log.record(String(it)) } }
        }
    }

    @Test
    fun timeoutAndImmediateRaceFromMainButNotFromAFileCallback(@TempDir folder: Path) {
        val file = Files.writeString(folder.resolve("file"), "text")
        assertRace(listOf("immediate", "timeout"), listOf("timeout", "immediate")) { driver, log ->
            timeoutAndImmediate(driver.loop(), log)
        }

        val found = explorer.assertSingleOrder { driver, log ->
            LoopFiles.readFile(driver.loop(), file) { _, _ -> timeoutAndImmediate(driver.loop(), log) }
        }

        assertThat(found.orders().single().labels()).containsExactly("immediate", "timeout")
        assertThat(found.exhaustive()).isTrue()
    }

    private fun timeoutAndImmediate(loop: PhaseLoop, log: OrderLog) {
        loop.setTimeout(log.recording("timeout"), 0)
        loop.setImmediate(log.recording("immediate"))
    }
}
