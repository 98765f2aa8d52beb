package io.phaseloop.coroutines

import io.phaseloop.AbortException
import io.phaseloop.AbortSignal
import io.phaseloop.PhaseLoop
import io.phaseloop.Promise
import io.phaseloop.spi.LoopPort
import kotlin.coroutines.ContinuationInterceptor
import kotlin.coroutines.CoroutineContext
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Job
import kotlinx.coroutines.SupervisorJob
import kotlinx.coroutines.async
import kotlinx.coroutines.ensureActive
import kotlinx.coroutines.job

/**
 * Calls a JavaScript-style async function. Loop thread only. [block] starts at once, with the caller's `AsyncLocal`
 * values, and continues on the microtask dispatcher. The promise is settled when it and its children have ended.
 *
 * The function keeps the loop alive except, as in JavaScript, while it has no children and [await]s a promise. Only
 * that promise then refers to it. Aborting [signal] cancels it with an [AbortException], and closing the loop cancels
 * it too. A rejection that comes of such a cancellation does not count as unhandled.
 */
public fun <T> PhaseLoop.promise(
    signal: AbortSignal? = null,
    block: suspend CoroutineScope.() -> T,
): Promise<T> {
    LoopPort.of(this).checkThread("promise")
    return coroutines.run { callAsync(null, signal, block) }
}

/**
 * Like [PhaseLoop.promise], on the calling thread's loop and as a child of this scope, which waits for the function and
 * cancels it. Its failure rejects the promise and does not cancel the scope.
 */
public fun <T> CoroutineScope.promise(
    signal: AbortSignal? = null,
    block: suspend CoroutineScope.() -> T,
): Promise<T> {
    // A thread may drive several paused loops, of which only one is current.
    val own = (coroutineContext[ContinuationInterceptor] as? PhaseDispatcher)?.loop
    val loop = own?.takeIf { it.inLoop() } ?: PhaseLoop.current()
    return loop.coroutines.callAsync(coroutineContext, signal, block)
}

private fun <T> LoopCoroutines.callAsync(
    caller: CoroutineContext?,
    signal: AbortSignal?,
    block: suspend CoroutineScope.() -> T,
): Promise<T> {
    val resolvers = loop.withResolvers<T>()
    // Keeps the function's failure from the scope, and tells a cancellation from outside from one that it throws.
    val supervisor = SupervisorJob(caller?.get(Job))
    if (signal != null) supervisor.cancelOn(signal)
    val hold = FunctionHold(this, supervisor, isRoot = caller == null || !owns(caller))
    val inherited = if (caller == null) context else caller + elsewhere + dispatchers.microtask
    val function =
        CoroutineScope(inherited + supervisor).async(hold + callersValues(inherited), CoroutineStart.UNDISPATCHED) {
            hold.body = coroutineContext.job
            ensureActive()
            block()
        }
    function.onOutcome { outcome ->
        val wasCancelled = supervisor.isCancelled && outcome.isFailure && outcome.ownFailure() == null
        val settle = Runnable {
            if (wasCancelled) resolvers.promise().catchingAccept {}
            outcome.fold(resolvers::resolve, resolvers::reject)
        }
        if (loop.inLoop()) {
            settle.run()
        } else if (!port.deliver(settle)) {
            outcome.ownFailure()?.let(port::reportUncaught)
        }
        hold.close()
        supervisor.complete()
    }
    return resolvers.promise()
}
