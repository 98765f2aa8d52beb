package io.phaseloop.coroutines

import io.phaseloop.LoopClosedException
import io.phaseloop.Phase
import io.phaseloop.PhaseLoop
import io.phaseloop.spi.Droppable
import kotlin.coroutines.Continuation
import kotlin.coroutines.intrinsics.COROUTINE_SUSPENDED
import kotlin.coroutines.intrinsics.intercepted
import kotlin.coroutines.intrinsics.suspendCoroutineUninterceptedOrReturn
import kotlin.coroutines.resumeWithException
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.InternalCoroutinesApi
import kotlinx.coroutines.Job
import kotlinx.coroutines.cancel
import kotlinx.coroutines.currentCoroutineContext

/**
 * Queues a callback in one of the five phases that have a dispatcher, and suspends until it runs. Any thread.
 *
 * On any of this loop's dispatchers the coroutine continues inside that callback, until it next suspends. On another
 * dispatcher it continues there, or gets a [LoopClosedException] if the loop has ended.
 */
public suspend fun PhaseLoop.awaitPhase(phase: Phase) {
    val own = currentCoroutineContext().dispatcherOf(this) ?: return awaitFromOutside(coroutines.dispatchers[phase])
    return own.continueIn(phase, "awaitPhase", Result.success(Unit))
}

/** [awaitPhase] for `process.nextTick`. */
public suspend fun PhaseLoop.awaitNextTick(): Unit = awaitPhase(Phase.NEXT_TICK)

/** [awaitPhase] for `queueMicrotask`: JavaScript's `await null`. */
public suspend fun PhaseLoop.awaitMicrotask(): Unit = awaitPhase(Phase.MICROTASK)

/** [awaitPhase] for `setTimeout(0)`, which `delay(0)` is not. */
public suspend fun PhaseLoop.awaitTimers(): Unit = awaitPhase(Phase.TIMERS)

/** [awaitPhase] for `setImmediate`. */
public suspend fun PhaseLoop.awaitCheck(): Unit = awaitPhase(Phase.CHECK)

/** [awaitPhase] for a completion in the next poll phase. */
public suspend fun PhaseLoop.awaitPoll(): Unit = awaitPhase(Phase.POLL)

/**
 * Takes a coroutine of this dispatcher to a callback in [target], where it gets the [result] unless it is cancelled.
 */
internal suspend fun <T> PhaseDispatcher.continueIn(
    target: Phase,
    kind: String,
    result: Result<T>,
): T = suspendCoroutineUninterceptedOrReturn { continuation ->
    (if (target == phase) this else owner.dispatchers[target]).post(kind, Hop(this, continuation, result))
    COROUTINE_SUSPENDED
}

/** As with `yield`, the wait is short, so it looks at the job afterwards and spares the cost of listening to it. */
private class Hop<T>(
    // They never change, but on Arm a final field would cost each hop a fence.
    private var dispatcher: PhaseDispatcher,
    private var continuation: Continuation<T>,
    private var result: Result<T>,
) : Droppable {
    @OptIn(InternalCoroutinesApi::class)
    override fun run() {
        val job = continuation.context[Job]
        dispatcher.resumeInPlace(
            continuation,
            if (job == null || job.isActive) result else Result.failure(job.getCancellationException()),
        )
    }

    override fun dropped(): Boolean {
        val cancellation = dispatcher.owner.cancellation()
        continuation.context.cancel(cancellation)
        continuation.intercepted().resumeWithException(cancellation)
        return true
    }
}

private suspend fun awaitFromOutside(target: PhaseDispatcher) {
    val reached = CompletableDeferred<Unit>()
    target.post(
        "awaitPhase",
        object : Droppable {
            override fun run() {
                reached.complete(Unit)
            }

            override fun dropped() = reached.completeExceptionally(target.port.closedException())
        },
    )
    reached.await()
}
