package io.phaseloop.coroutines

import io.phaseloop.AbortException
import io.phaseloop.AbortSignal
import io.phaseloop.LoopClosedException
import io.phaseloop.PhaseLoop
import io.phaseloop.Promise
import io.phaseloop.function.CheckedFunction
import java.util.concurrent.RejectedExecutionException
import kotlinx.coroutines.CompletableDeferred
import kotlinx.coroutines.Deferred
import kotlinx.coroutines.future.asCompletableFuture
import kotlinx.coroutines.future.asDeferred

/**
 * Calls [supplier] on the loop, in the poll phase, and gives the outcome of its promise. Any thread.
 *
 * Cancelling the result aborts the supplier's signal, or skips a supplier that has not begun. It fails with a
 * [RejectedExecutionException] if the loop refuses the work, and with a [LoopClosedException] if the loop ends first.
 */
public fun <T> PhaseLoop.deferredFromPromise(supplier: (AbortSignal) -> Promise<T>): Deferred<T> =
    try {
        submit(CheckedFunction(supplier)).asDeferred()
    } catch (refusal: RejectedExecutionException) {
        CompletableDeferred<T>().apply { completeExceptionally(refusal) }
    }

/**
 * This promise's outcome, completed in a microtask. Any thread. It fails with a [LoopClosedException] if the loop ends
 * first. Cancelling it leaves the promise as it is.
 */
public fun <T> Promise<T>.asDeferred(): Deferred<T> = toFuture().asDeferred()

/**
 * A promise of the calling thread's loop that this settles, in the poll phase. It keeps the loop alive until then.
 * Aborting [signal] cancels this and rejects with an [AbortException]. If the loop closes first, it rejects with a
 * [LoopClosedException] and leaves this as it is.
 */
public fun <T> Deferred<T>.toPromise(signal: AbortSignal? = null): Promise<T> {
    start()
    return if (signal == null) Promise.from(asCompletableFuture()) else Promise.from(asCompletableFuture(), signal)
}
