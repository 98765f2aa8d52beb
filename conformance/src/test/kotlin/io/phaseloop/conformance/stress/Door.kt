package io.phaseloop.conformance.stress

import io.phaseloop.PerPhase
import io.phaseloop.Phase
import io.phaseloop.PhaseLoop
import io.phaseloop.Promise
import io.phaseloop.coroutines.dispatchers
import io.phaseloop.coroutines.offloadDispatcher
import io.phaseloop.coroutines.scope
import io.phaseloop.reactor.ReactorLoop
import io.phaseloop.rxjava.RxLoop
import io.reactivex.rxjava3.core.Single
import io.reactivex.rxjava3.disposables.Disposable
import java.util.concurrent.CompletableFuture
import java.util.concurrent.RejectedExecutionException
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.delay
import kotlinx.coroutines.future.future
import kotlinx.coroutines.launch
import kotlinx.coroutines.withContext
import reactor.core.publisher.Mono

/** A way into one loop, with one first-in, first-out worker for each phase. */
interface Door {
    /** Runs [task] in the phase, or else calls [refused]. */
    fun submit(
        phase: Phase,
        task: Runnable,
        refused: Runnable,
    )

    /** A call that visits another thread and waits for a timer of the loop. Its future ends by way of the phase. */
    fun bridge(
        phase: Phase,
        delayMillis: Long,
    ): CompletableFuture<*>
}

enum class Library(val open: (PhaseLoop) -> Door) {
    CORE(::CoreDoor),
    REACTOR(::ReactorDoor),
    RXJAVA(::RxDoor),
    COROUTINES(::CoroutineDoor),
}

private class CoreDoor(private val loop: PhaseLoop) : Door {
    override fun submit(
        phase: Phase,
        task: Runnable,
        refused: Runnable,
    ) = orElse(refused) { loop.schedulers()[phase].execute(task) }

    override fun bridge(
        phase: Phase,
        delayMillis: Long,
    ): CompletableFuture<*> =
        try {
            loop.submit { loop.answerAfter(delayMillis) }
        } catch (refusal: RejectedExecutionException) {
            CompletableFuture.failedFuture<Int>(refusal)
        }
}

private class ReactorDoor(private val loop: PhaseLoop) : Door {
    private val schedulers = ReactorLoop.schedulers(loop)
    private val visit = Mono.just(1).hide().subscribeOn(ReactorLoop.offload(loop)).publishOn(schedulers.check)
    private val workers = schedulers.map { it.createWorker() }

    override fun submit(
        phase: Phase,
        task: Runnable,
        refused: Runnable,
    ) = orElse(refused) { workers[phase].schedule(task) }

    override fun bridge(
        phase: Phase,
        delayMillis: Long,
    ): CompletableFuture<*> =
        ReactorLoop.fromPromise<Int>(loop) {
                ReactorLoop.toPromise(visit).thenCompose { loop.answerAfter(delayMillis) }
            }
            .transform(ReactorLoop.emitOn<Int>(schedulers[phase]))
            .toFuture()
}

private class RxDoor(private val loop: PhaseLoop) : Door {
    private val schedulers = RxLoop.schedulers(loop)
    private val visit = Single.just(1).subscribeOn(RxLoop.offload(loop)).observeOn(schedulers.check)
    private val workers = schedulers.map { it.createWorker() }

    override fun submit(
        phase: Phase,
        task: Runnable,
        refused: Runnable,
    ) {
        // A task that has already run is disposed too, so only the one shared instance tells of a refusal.
        if (workers[phase].schedule(task) === Disposable.disposed()) refused.run()
    }

    override fun bridge(
        phase: Phase,
        delayMillis: Long,
    ): CompletableFuture<*> =
        RxLoop.singleFromPromise<Int>(loop) { RxLoop.toPromise(visit).thenCompose { loop.answerAfter(delayMillis) } }
            .compose(RxLoop.emitOn<Int>(schedulers[phase]))
            .toCompletionStage()
            .toCompletableFuture()
}

private class CoroutineDoor(private val loop: PhaseLoop) : Door {
    /** A coroutine is refused by being cancelled before it starts. */
    override fun submit(
        phase: Phase,
        task: Runnable,
        refused: Runnable,
    ) {
        var started = false
        val job =
            loop.scope.launch(loop.dispatchers[phase]) {
                started = true
                task.run()
            }
        job.invokeOnCompletion { if (!started) refused.run() }
    }

    override fun bridge(
        phase: Phase,
        delayMillis: Long,
    ): CompletableFuture<*> =
        loop.scope.future(loop.dispatchers[phase]) {
            withContext(Dispatchers.Default) { Thread.yield() }
            withContext(loop.offloadDispatcher) { Thread.yield() }
            delay(delayMillis)
        }
}

val PHASES: List<Phase> = PerPhase.PHASES.toList()

private fun PhaseLoop.answerAfter(delayMillis: Long): Promise<Int> = offload {
    42
}
    .thenCompose { answer -> sleep(delayMillis).then { answer } }

private inline fun orElse(
    refused: Runnable,
    submit: () -> Unit,
) {
    try {
        submit()
    } catch (_: RejectedExecutionException) {
        refused.run()
    }
}
