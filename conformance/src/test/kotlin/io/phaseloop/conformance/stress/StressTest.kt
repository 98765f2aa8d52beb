package io.phaseloop.conformance.stress

import io.phaseloop.PhaseLoop
import io.reactivex.rxjava3.plugins.RxJavaPlugins
import java.util.concurrent.CompletableFuture
import java.util.concurrent.ConcurrentLinkedQueue
import java.util.concurrent.Executors
import java.util.concurrent.RejectedExecutionException
import java.util.concurrent.TimeUnit
import java.util.concurrent.atomic.AtomicInteger
import org.assertj.core.api.Assertions.assertThat
import org.junit.jupiter.api.AfterEach
import org.junit.jupiter.api.BeforeEach
import org.junit.jupiter.api.Timeout
import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.CsvSource
import org.junit.jupiter.params.provider.EnumSource
import reactor.core.publisher.Hooks

/**
 * Nothing is lost, through any library, in either stage of closing. For a long run, add
 * `-Dphaseloop.stressRounds=10000`.
 */
class StressTest {
    private val rounds = Integer.getInteger("phaseloop.stressRounds", 100)
    private val threads = Executors.newCachedThreadPool()
    private val droppedErrors = ConcurrentLinkedQueue<Throwable>()
    private val earlierRxHandler = RxJavaPlugins.getErrorHandler()

    @BeforeEach
    fun collectDroppedErrors() {
        RxJavaPlugins.setErrorHandler(::collect)
        Hooks.onErrorDropped(::collect)
    }

    private fun collect(error: Throwable) {
        if (error !is RejectedExecutionException && error.cause !is RejectedExecutionException) droppedErrors += error
    }

    @AfterEach
    fun tidyUp() {
        threads.shutdownNow()
        Hooks.resetOnErrorDropped()
        RxJavaPlugins.setErrorHandler(earlierRxHandler)
        assertThat(droppedErrors).isEmpty()
    }

    @ParameterizedTest
    @EnumSource
    @Timeout(value = 30, unit = TimeUnit.MINUTES) // Each wait in a round has its own limit.
    fun everyTaskRunsOnceInOrderOrIsRefusedAndEveryFutureFinishes(library: Library) {
        var ran = 0
        var refused = 0
        var bridges = 0
        for (seed in 1..rounds) {
            val round = Round(library, seed, threads)
            runCatching(round::play).onFailure { throw AssertionError("Round $seed failed", it) }
            ran += round.ran.size
            refused += round.refused.size
            bridges += round.bridges.size
        }

        println("$library: in $rounds rounds $ran tasks ran, $refused were refused and $bridges futures finished")
        assertThat(listOf(ran, refused, bridges)).allMatch { it > 0 }
    }

    @ParameterizedTest
    @CsvSource("CORE, 0", "REACTOR, 0", "RXJAVA, 5", "COROUTINES, 5")
    fun fullInboxRefusesOnlyThoseWhoCanHearIt(
        library: Library,
        expectedRuns: Int,
    ) {
        val ran = AtomicInteger()
        val refused = AtomicInteger()
        PhaseLoop.builder().inboxLimit(1).run { loop ->
            val door = library.open(loop)
            // Main waits here, so the inbox stays full.
            val flood = {
                loop.execute {}
                for (phase in PHASES) door.submit(phase, ran::incrementAndGet, refused::incrementAndGet)
            }
            CompletableFuture.runAsync(flood, threads).join()
        }

        assertThat(ran).hasValue(expectedRuns)
        assertThat(refused).hasValue(PHASES.size - expectedRuns)
    }
}
