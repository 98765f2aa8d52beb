package io.phaseloop.coroutines

import io.phaseloop.AsyncLocal
import io.phaseloop.LoopClosedException
import io.phaseloop.Phase
import io.phaseloop.Promise
import io.phaseloop.Registration
import io.phaseloop.Settled
import io.phaseloop.spi.CloseNotice
import java.util.concurrent.atomic.AtomicReference
import kotlin.coroutines.CoroutineContext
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
 * On any dispatcher of the promise's loop the coroutine continues inside that microtask, until it next suspends, and is
 * cancelled if the loop closes first. On another dispatcher it continues there, or gets a [LoopClosedException].
 * Cancelling the coroutine ends the wait and leaves the promise as it is, since others may share that.
 */
public suspend fun <T> Promise<T>.await(): T {
    val context = currentCoroutineContext()
    val own = context.dispatcherOf(loop()) ?: return toFuture().await()
    val settled = if (own.loop.inLoop()) own.port.claimOutcome(this) else null
    // Each suspension must compile to a tail call, or every await allocates a continuation of its own.
    return if (settled == null) {
        awaitPending(own)
    } else {
        own.continueIn(Phase.MICROTASK, "await", own.owner.resultOf(settled, context))
    }
}

private fun <T> LoopCoroutines.resultOf(
    settled: Settled<T>,
    coroutine: CoroutineContext,
): Result<T> =
    if (settled is Settled.Rejected) rejection(settled.reason(), coroutine) else Result.success(settled.getOrThrow())

/** Another scope would report the cut as an uncaught failure, so there it becomes a cancellation. */
private fun LoopCoroutines.rejection(
    reason: Throwable,
    coroutine: CoroutineContext,
): Result<Nothing> =
    Result.failure(
        if (reason is LoopClosedException && port.isCut && !owns(coroutine)) reason.asCancellation() else reason
    )

private suspend fun <T> Promise<T>.awaitPending(own: PhaseDispatcher): T {
    // An undispatched start may have left the coroutine on its caller's thread.
    if (!own.loop.inLoop()) own.continueIn(Phase.POLL, "await", Result.success(Unit))
    return whileOnlyAwaiting { suspendCancellableCoroutine { PromiseWait(own, it).begin(this) } }.getOrThrow()
}

/**
 * The promise and the coroutine's job refer to it, and the loop only weakly. The outcome travels as a value, so that
 * the library's debug mode does not replace the reason with a copy.
 */
private class PromiseWait<T>(
    private val dispatcher: PhaseDispatcher,
    continuation: CancellableContinuation<Result<T>>,
) : CloseNotice, CompletionHandler {
    private val owner = dispatcher.owner

    /** Null once it is over, so that a promise that lives on does not keep a cancelled coroutine. */
    private val waiting = AtomicReference<CancellableContinuation<Result<T>>?>(continuation)

    private var notice: Registration? = null

    /** Loop thread only. */
    private var pausesCleanUp = false

    fun begin(promise: Promise<T>) {
        promise.thenAccept({ value -> resume { Result.success(value) } }) { reason ->
            resume { owner.rejection(reason, it) }
        }
        notice = owner.port.onClose(this)
        waiting.get()?.invokeOnCancellation(this)
    }

    @OptIn(ExperimentalCoroutinesApi::class)
    private inline fun resume(outcome: (CoroutineContext) -> Result<T>) {
        val continuation = end() ?: return
        val result = outcome(continuation.context)
        // As after any other resumption, the coroutine sees only the values in its context.
        AsyncLocal.Snapshot.EMPTY.run(Runnable { with(continuation) { dispatcher.resumeUndispatched(result) } })
    }

    override fun invoke(cause: Throwable?) {
        end()
    }

    private fun end(): CancellableContinuation<Result<T>>? =
        waiting.getAndSet(null)?.also {
            notice?.close()
            if (owner.port.isCut) owner.port.runOrDeliver { if (pausesCleanUp) owner.cleanUps.awaitEnded() }
        }

    /** The cut cancels the loop's own coroutines, so one that goes on waiting is cleaning up. */
    override fun cut(why: LoopClosedException) {
        pausesCleanUp = waiting.get()?.let { owner.owns(it.context) } == true
        if (pausesCleanUp) owner.cleanUps.awaitBegan()
    }

    override fun drained() {
        if (owner.port.isCut && waiting.get()?.let { owner.owns(it.context) } == false) {
            ended(owner.port.closedException())
        }
    }

    override fun ended(why: LoopClosedException) {
        val continuation = waiting.get() ?: return
        val cancellation = why.asCancellation()
        continuation.context.cancel(cancellation)
        continuation.cancel(cancellation)
    }
}
