package io.phaseloop.coroutines

import io.phaseloop.AbortController
import io.phaseloop.AbortException
import io.phaseloop.AbortSignal
import io.phaseloop.LoopClosedException
import io.phaseloop.PhaseLoop
import io.phaseloop.spi.AbortWatch
import io.phaseloop.spi.CloseNotice
import io.phaseloop.spi.SchedulerPort
import kotlinx.coroutines.CompletionHandler
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.InternalCoroutinesApi
import kotlinx.coroutines.Job
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.ensureActive
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.emitAll
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.job

/**
 * Cancels this job when the signal is aborted, inside the abort and so in its phase, or at once if it is aborted
 * already. The cancellation is an [AbortException] whose cause is the signal's reason. Any thread. Returns this job.
 */
public fun <J : Job> J.cancelOn(signal: AbortSignal): J {
    val listener = AbortWatch.listen(signal) { cancel(it) }
    invokeOnCompletion { listener.close() }
    return this
}

/**
 * Runs [block] in place, as `withTimeout` does, and cancels it when the signal is aborted. Any thread.
 *
 * @throws AbortException if it is, without running the block if it was aborted already
 */
public suspend fun <T> withAbortSignal(
    signal: AbortSignal,
    block: suspend CoroutineScope.() -> T,
): T = coroutineScope {
    coroutineContext.job.cancelOn(signal).ensureActive()
    block()
}

/** This flow, cancelled and failed with an [AbortException] when the signal is aborted. Any thread. */
public fun <T> Flow<T>.abortOn(signal: AbortSignal): Flow<T> = flow {
    withAbortSignal(signal) { emitAll(this@abortOn) }
}

/**
 * A signal of that loop which is aborted, with the cause, as soon as this job is cancelled or fails, or if the loop
 * closes first. Any thread. Its listeners run inside a cancellation on the loop's thread, and in the poll phase after
 * one from elsewhere.
 */
@OptIn(InternalCoroutinesApi::class)
public fun Job.asAbortSignal(loop: PhaseLoop): AbortSignal {
    val link = SignalOfJob(loop)
    // Plain completion would come too late: the job may be waiting for the very work that the signal stops.
    // Both arguments are given because the library moved the code of their defaults in 1.11.
    invokeOnCompletion(onCancelling = true, invokeImmediately = true, link)
    return link.signal
}

/** The job refers to it, and the loop only weakly. */
private class SignalOfJob(loop: PhaseLoop) : CloseNotice, CompletionHandler {
    val signal: AbortSignal = AbortController(loop).signal()
    private val port = SchedulerPort.of(loop)
    private val notice = port.onClose(this)

    override fun invoke(cause: Throwable?) {
        notice.close()
        if (cause != null) port.abortSignal(signal, cause)
    }

    override fun cut(why: LoopClosedException) = ended(why)

    override fun ended(why: LoopClosedException) = port.abortSignal(signal, why)
}
