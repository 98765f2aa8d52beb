package io.phaseloop.coroutines

import io.phaseloop.AbortException
import io.phaseloop.AbortSignal
import io.phaseloop.KeepAlive
import io.phaseloop.LoopPort
import io.phaseloop.PhaseLoop
import io.phaseloop.Promise
import kotlin.coroutines.AbstractCoroutineContextElement
import kotlin.coroutines.CoroutineContext
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Job
import kotlinx.coroutines.SupervisorJob
import kotlinx.coroutines.async
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.ensureActive
import kotlinx.coroutines.job

/**
 * Calls a JavaScript-style async function. Loop thread only. [block] starts at once, with the caller's `AsyncLocal`
 * values, and continues on the microtask dispatcher. The promise is settled when it and its children have ended.
 *
 * The function keeps the loop alive except, as in JavaScript, while all it does is [await] a promise. Aborting [signal]
 * cancels it with an [AbortException], and closing the loop cancels it too. A rejection that comes of such a
 * cancellation does not count as unhandled.
 */
public fun <T> PhaseLoop.promise(
    signal: AbortSignal? = null,
    block: suspend CoroutineScope.() -> T,
): Promise<T> {
    LoopPort.of(this).checkThread("promise")
    return coroutines.let { AsyncFunction(it).call(it.unheldScope, signal, block) }
}

/**
 * Like [PhaseLoop.promise], on the calling thread's loop and as a child of this scope, which waits for the function and
 * cancels it. Its failure rejects the promise and does not cancel the scope.
 */
public fun <T> CoroutineScope.promise(
    signal: AbortSignal? = null,
    block: suspend CoroutineScope.() -> T,
): Promise<T> = AsyncFunction(PhaseLoop.current().coroutines).call(this, signal, block)

/** Loop thread only. Lets the loop end during [wait] if the caller is an async function with nothing else to do. */
internal suspend inline fun <T> whileOnlyAwaiting(wait: () -> T): T {
    val context = currentCoroutineContext()
    val idle = context[AsyncFunction]?.takeIf { it.isAlone(context[Job]) }
    idle?.setHolding(false)
    try {
        return wait()
    } finally {
        idle?.setHolding(true)
    }
}

/** One call of an async function, and its hold on the loop. */
internal class AsyncFunction(private val owner: LoopCoroutines) : AbstractCoroutineContextElement(AsyncFunction) {
    private lateinit var hold: KeepAlive
    private var body: Job? = null

    fun <T> call(
        scope: CoroutineScope,
        signal: AbortSignal?,
        block: suspend CoroutineScope.() -> T,
    ): Promise<T> {
        val resolvers = Promise.withResolvers<T>()
        // Keeps the function's failure from the scope, and tells a cancellation from outside from one that it throws.
        val supervisor = SupervisorJob(scope.coroutineContext[Job])
        if (signal != null) supervisor.cancelOn(signal)
        hold = owner.port.beginWork("async function")
        val context = supervisor + owner.dispatchers.microtask + this + callersValues(scope.coroutineContext)
        val function =
            scope.async(context, CoroutineStart.UNDISPATCHED) {
                body = coroutineContext.job
                ensureActive()
                block()
            }
        function.onOutcome { outcome ->
            val wasCancelled = supervisor.isCancelled && outcome.isFailure && outcome.ownFailure() == null
            val settle = Runnable {
                if (wasCancelled) resolvers.promise().catchingAccept {}
                outcome.fold(resolvers::resolve, resolvers::reject)
            }
            if (owner.loop.inLoop()) {
                settle.run()
            } else if (!owner.port.deliver(settle)) {
                outcome.ownFailure()?.let(owner.port::reportUncaught)
            }
            hold.close()
            supervisor.complete()
        }
        return resolvers.promise()
    }

    fun isAlone(caller: Job?): Boolean = caller != null && caller === body && caller.children.none()

    fun setHolding(holding: Boolean) {
        if (!owner.loop.inLoop()) return
        if (holding) hold.ref() else hold.unref()
    }

    companion object Key : CoroutineContext.Key<AsyncFunction>
}
