package io.phaseloop.coroutines

import io.phaseloop.AsyncLocal
import io.phaseloop.LoopClosedException
import io.phaseloop.Phase
import io.phaseloop.Promise
import io.phaseloop.Registration
import io.phaseloop.Settled
import io.phaseloop.spi.CloseNotice
import kotlinx.coroutines.CancellableContinuation
import kotlinx.coroutines.CompletionHandler
import kotlinx.coroutines.ExperimentalCoroutinesApi
import kotlinx.coroutines.cancel
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.future.await
import kotlinx.coroutines.suspendCancellableCoroutine

/**
 * JavaScript's `await`: returns the value or throws the reason, one microtask after the promise has settled, or one
 * microtask from now if it has already. Any thread.
 *
 * On any dispatcher of the promise's loop the coroutine continues inside that microtask, until it next suspends. On
 * another dispatcher it continues there, or gets a [LoopClosedException] if the loop ends first. Cancelling the
 * coroutine ends the wait and leaves the promise as it is, since others may share that.
 */
public suspend fun <T> Promise<T>.await(): T {
    val own = currentCoroutineContext().dispatcherOf(loop()) ?: return toFuture().await()
    val settled = if (own.loop.inLoop()) own.port.claimOutcome(this) else null
    return if (settled == null) awaitPending(own) else own.continueIn(Phase.MICROTASK, "await", settled.toResult())
}

private fun <T> Settled<T>.toResult(): Result<T> =
    if (this is Settled.Rejected) Result.failure(reason()) else Result.success(getOrThrow())

private suspend fun <T> Promise<T>.awaitPending(own: PhaseDispatcher): T {
    // An undispatched start may have left the coroutine on its caller's thread.
    if (!own.loop.inLoop()) own.continueIn(Phase.POLL, "await", Result.success(Unit))
    return whileOnlyAwaiting { suspendCancellableCoroutine { PromiseWait(own, it).begin(this) } }.getOrThrow()
}

/** The outcome travels as a value, so that the library's debug mode does not replace the reason with a copy. */
private class PromiseWait<T>(
    private val dispatcher: PhaseDispatcher,
    continuation: CancellableContinuation<Result<T>>,
) : CloseNotice, CompletionHandler {
    /** Null once cancelled, so that a promise that lives on does not keep the coroutine. */
    @Volatile private var continuation: CancellableContinuation<Result<T>>? = continuation

    @Volatile private var closeNotice: Registration? = null

    fun begin(promise: Promise<T>) {
        promise.thenAccept({ resume(Result.success(it)) }, { resume(Result.failure(it)) })
        closeNotice = dispatcher.port.onClose(this)
        continuation?.invokeOnCancellation(this)
    }

    @OptIn(ExperimentalCoroutinesApi::class)
    private fun resume(outcome: Result<T>) {
        val waiting = continuation ?: return
        closeNotice?.close()
        // As after any other resumption, the coroutine sees only the values in its context.
        AsyncLocal.Snapshot.EMPTY.run(Runnable { with(waiting) { dispatcher.resumeUndispatched(outcome) } })
    }

    override fun invoke(cause: Throwable?) {
        continuation = null
        closeNotice?.close()
    }

    override fun ended(why: LoopClosedException) {
        val waiting = continuation ?: return
        val cancellation = dispatcher.owner.cancellation()
        waiting.context.cancel(cancellation)
        waiting.cancel(cancellation)
    }
}
