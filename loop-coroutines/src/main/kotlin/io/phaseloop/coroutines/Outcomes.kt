package io.phaseloop.coroutines

import io.phaseloop.LoopClosedException
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.Deferred
import kotlinx.coroutines.ExperimentalCoroutinesApi

/** Tells the outcome on the thread that completes this. A cancellation by the end of a loop is told as its cause. */
@OptIn(ExperimentalCoroutinesApi::class)
internal fun <T> Deferred<T>.onOutcome(action: (Result<T>) -> Unit) {
    invokeOnCompletion { failure ->
        action(if (failure == null) Result.success(getCompleted()) else Result.failure(failure.closure() ?: failure))
    }
}

/** The failure of a coroutine that has been cancelled, unless it only says so. */
internal fun Result<*>.ownFailure(): Throwable? = exceptionOrNull()?.takeUnless { it.meansCutShort() }

/** An interrupt is how `shutdownNow` reaches a coroutine that is blocked on the offload dispatcher. */
internal fun Throwable.meansCutShort(): Boolean =
    this is CancellationException || this is LoopClosedException || this is InterruptedException

internal fun Throwable.asCancellation(): CancellationException = CancellationException(message, this)

private fun Throwable.closure(): LoopClosedException? =
    if (this is CancellationException) cause as? LoopClosedException ?: cause?.closure() else null
