package io.phaseloop.conformance.stress

import io.phaseloop.KeepAlive
import io.phaseloop.Phase
import io.phaseloop.PhaseLoop
import java.time.Duration
import java.util.concurrent.CompletableFuture
import java.util.concurrent.ConcurrentLinkedQueue
import java.util.concurrent.Executor
import java.util.concurrent.TimeUnit
import java.util.concurrent.atomic.AtomicInteger
import kotlin.random.Random
import org.assertj.core.api.Assertions.assertThat

private const val PRODUCERS = 3
private const val STEPS = 40
private const val PATIENCE_SECONDS = 30L
private const val HOUR_MILLIS = 3_600_000L

private enum class Ending(val finishesCalls: Boolean) {
    CLOSED_BY_A_PRODUCER(true),
    CLOSED_BY_A_CALLBACK(true),
    CUT_BY_A_PRODUCER(false),
    CUT_BY_A_CALLBACK(false),
    CUT_WHILE_FINISHING(false),
    RUNS_DRY(false),
}

/** One loop's life: producers and its own callbacks submit through one door, and it ends at a random moment. */
class Round(
    library: Library,
    seed: Int,
    private val threads: Executor,
) {
    private val random = Random(seed)
    private val ending = Ending.entries.random(random)
    private val lastStep = 1 + random.nextInt(PRODUCERS * STEPS)

    private val steps = AtomicInteger()
    private val stamps = AtomicInteger()
    private val failures = ConcurrentLinkedQueue<Throwable>()
    private val submitted = ConcurrentLinkedQueue<Submission>()
    val ran = ConcurrentLinkedQueue<Submission>()
    val refused = ConcurrentLinkedQueue<Submission>()
    private val acceptedBridges = ConcurrentLinkedQueue<CompletableFuture<*>>()
    val bridges = ConcurrentLinkedQueue<CompletableFuture<*>>()

    private var hold: KeepAlive? = null
    private val loop = begin()
    private val door = library.open(loop)

    private fun begin(): PhaseLoop {
        val options =
            PhaseLoop.builder()
                .closeGracePeriod(Duration.ofSeconds(PATIENCE_SECONDS))
                .onUncaughtException(failures::add)
        if (ending != Ending.RUNS_DRY) return options.start()
        val running = CompletableFuture<PhaseLoop>()
        threads.execute {
            options.run {
                hold = it.keepAlive()
                running.complete(it)
            }
        }
        return running.awaitValue()
    }

    fun play() {
        List(PRODUCERS) { Random(random.nextInt()) }
            .map { choices -> CompletableFuture.runAsync({ repeat(STEPS) { step(choices) } }, threads) }
            .forEach { it.awaitValue() }
        loop.terminated().toCompletableFuture().awaitValue()

        submitted.forEach { it.settled.awaitValue() }
        bridges.forEach { bridge -> bridge.handle { _, _ -> }.awaitValue() }
        if (ending.finishesCalls) assertThat(acceptedBridges).noneMatch { it.isCompletedExceptionally }
        assertThat(failures).isEmpty()
        assertThat(ran.size + refused.size).describedAs("runs and refusals").isEqualTo(submitted.size)
        ran.groupBy { it.phase }.values.forEach(::checkFifo)
    }

    private fun step(choices: Random) {
        val phase = PHASES.random(choices)
        when (choices.nextInt(10)) {
            0 -> bridge(phase, delayMillis(choices))
            1,
            2 -> PHASES.random(choices).let { next -> submit(phase) { submit(next) {} } }
            else -> submit(phase) {}
        }
        if (choices.nextInt(16) == 0) Thread.yield()
        if (steps.incrementAndGet() == lastStep) end()
    }

    private fun bridge(
        phase: Phase,
        delayMillis: Long,
    ) {
        val bridge = door.bridge(phase, delayMillis)
        bridges += bridge
        // A call that returned before the shutdown was accepted for certain.
        if (delayMillis < HOUR_MILLIS && !loop.isShutdown) acceptedBridges += bridge
    }

    /** Only closing cuts a long wait short. */
    private fun delayMillis(choices: Random) =
        if (ending != Ending.RUNS_DRY && choices.nextBoolean()) HOUR_MILLIS else choices.nextLong(2)

    private fun end() {
        when (ending) {
            Ending.CLOSED_BY_A_PRODUCER -> loop.close()
            Ending.CLOSED_BY_A_CALLBACK -> loop.execute(loop::close)
            Ending.CUT_BY_A_PRODUCER -> loop.shutdownNow()
            Ending.CUT_BY_A_CALLBACK -> loop.execute(loop::shutdownNow)
            Ending.CUT_WHILE_FINISHING ->
                loop.execute { loop.shutdown().also { loop.setTimeout(loop::shutdownNow, 1) } }
            Ending.RUNS_DRY -> hold?.close()
        }
    }

    private fun submit(
        phase: Phase,
        then: () -> Unit,
    ) {
        val submission = Submission(phase, began = stamps.incrementAndGet())
        submitted += submission
        door.submit(
            phase,
            task = {
                runCatching { assertThat(loop.phase()).isEqualTo(phase) }.onFailure(failures::add)
                then()
                submission.settleIn(ran)
            },
            refused = { submission.settleIn(refused) },
        )
        submission.returned = stamps.incrementAndGet()
    }

    /** No task runs after one whose submission began only when its own had returned. */
    private fun checkFifo(inOrderOfRunning: List<Submission>) {
        var latestBegun = 0
        for (submission in inOrderOfRunning) {
            assertThat(submission.returned).describedAs("order in %s", submission.phase).isGreaterThan(latestBegun)
            latestBegun = maxOf(latestBegun, submission.began)
        }
    }

    private fun <T> CompletableFuture<T>.awaitValue(): T = get(PATIENCE_SECONDS, TimeUnit.SECONDS)
}

class Submission(
    val phase: Phase,
    val began: Int,
) {
    var returned = 0
    val settled = CompletableFuture<Unit>()

    fun settleIn(outcomes: MutableCollection<Submission>) {
        outcomes += this
        settled.complete(Unit)
    }
}
