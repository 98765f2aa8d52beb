package io.phaseloop.coroutines

import io.phaseloop.LoopClosedException
import io.phaseloop.spi.Arguments
import io.phaseloop.spi.CloseNotice
import kotlin.coroutines.Continuation
import kotlin.coroutines.ContinuationInterceptor
import kotlin.coroutines.CoroutineContext
import kotlin.coroutines.intrinsics.COROUTINE_SUSPENDED
import kotlin.coroutines.intrinsics.suspendCoroutineUninterceptedOrReturn
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.CoroutineDispatcher
import kotlinx.coroutines.CoroutineStart
import kotlinx.coroutines.Job
import kotlinx.coroutines.cancel
import kotlinx.coroutines.coroutineScope
import kotlinx.coroutines.currentCoroutineContext
import kotlinx.coroutines.ensureActive
import kotlinx.coroutines.flow.Flow
import kotlinx.coroutines.flow.FlowCollector
import kotlinx.coroutines.flow.flow
import kotlinx.coroutines.isActive
import kotlinx.coroutines.job
import kotlinx.coroutines.launch
import kotlinx.coroutines.sync.Semaphore
import kotlinx.coroutines.yield

private const val DEFAULT_PREFETCH = 256

/**
 * Hands each element, and then the end or the failure, downstream in a callback of its own in the dispatcher's phase.
 * The callback is queued at the moment of emission, as if Node code had called `setImmediate` or `nextTick` for it.
 *
 * Any thread may call this, but the flow must be collected on one of the same loop's dispatchers, since a flow cannot
 * move its collector. The upstream runs there too, at most [prefetch] elements ahead. An element whose callback finds
 * the collector suspended on an earlier one gets a new callback when the collector is ready.
 *
 * When a closing loop cuts it short, it delivers what it holds, and then throws a [LoopClosedException].
 *
 * @param dispatcher one of a loop's [dispatchers]
 */
public fun <T> Flow<T>.emitOn(
    dispatcher: CoroutineDispatcher,
    prefetch: Int = DEFAULT_PREFETCH,
): Flow<T> {
    require(dispatcher is PhaseDispatcher) { "emitOn() was given $dispatcher. Pass one of loop.dispatchers." }
    Arguments.positive(prefetch, "emitOn", "prefetch")
    return flow {
        val context = currentCoroutineContext()
        val own =
            checkNotNull(context.dispatcherOf(dispatcher.loop)) {
                "A flow with emitOn($dispatcher) is collected on ${context[ContinuationInterceptor]}, where its " +
                    "elements would leave that phase. Collect it on one of that loop's dispatchers, or add flowOn() " +
                    "with one after the operators that belong in the phase."
            }
        // An undispatched start may have left the collector on its caller's thread.
        if (!own.loop.inLoop()) yield()
        Relay<T>(own, dispatcher, prefetch).run(this@emitOn, this)
    }
}

/** Carries one collection's signals through the target phase. Only coroutines on the loop's dispatchers touch it. */
private class Relay<T>(
    private val own: PhaseDispatcher,
    private val target: PhaseDispatcher,
    prefetch: Int,
) : CloseNotice {
    private val room = Semaphore(prefetch, acquiredPermits = 1)

    /** Signals whose callbacks found the collector busy. */
    private val missed = ArrayDeque<Any?>()

    /** It does not listen for cancellation, which would cost each element: the producer does, and always wakes it. */
    private var idleCollector: Continuation<Any?>? = null
    @Volatile private var collector: CoroutineContext? = null
    private var producer: Job? = null
    private var cutShortBy: LoopClosedException? = null

    suspend fun run(
        upstream: Flow<T>,
        downstream: FlowCollector<T>,
    ) {
        val end = coroutineScope {
            val collection = coroutineContext
            collector = collection
            // Before the upstream runs, since the loop tells the newest first.
            own.port.onClose(this@Relay).use {
                producer = launch(start = CoroutineStart.UNDISPATCHED) { produce(upstream, collection) }
                consume(downstream, collection.job)
            }
        }
        end.failure?.let { throw it }
    }

    override fun drained() {
        if (own.port.isCut) {
            cutShortBy = own.port.closedException()
            producer?.cancel(own.owner.cancellation())
        }
    }

    override fun ended(why: LoopClosedException) {
        collector?.cancel(why.asCancellation())
    }

    private suspend fun produce(
        upstream: Flow<T>,
        collection: CoroutineContext,
    ) {
        val result = runCatching {
            upstream.collect { element ->
                send(element, collection)
                room.acquire()
            }
        }
        // A failure travels as a signal, to stay behind the elements.
        val failure = result.exceptionOrNull()?.let { if (it is CancellationException) cutShortBy ?: it else it }
        if (collection.isActive) {
            send(End(failure), collection)
        } else {
            own.dispatch(collection) { arrive(End(failure)) }
            result.getOrThrow()
        }
    }

    private suspend fun consume(
        downstream: FlowCollector<T>,
        collection: Job,
    ): End {
        while (true) {
            collection.ensureActive()
            val signal = receive()
            collection.ensureActive()
            if (signal is End) return signal
            @Suppress("UNCHECKED_CAST") downstream.emit(signal as T)
            room.release()
        }
    }

    private fun send(
        signal: Any?,
        collection: CoroutineContext,
    ) = target.dispatch(collection) { arrive(signal) }

    private fun arrive(signal: Any?) {
        val idle = idleCollector
        idleCollector = null
        if (idle == null) missed.addLast(signal) else own.resumeInPlace(idle, Result.success(signal))
    }

    private suspend fun receive(): Any? =
        if (missed.isEmpty()) {
            suspendCoroutineUninterceptedOrReturn {
                idleCollector = it
                COROUTINE_SUSPENDED
            }
        } else {
            own.continueIn(target.phase, "emitOn", Result.success(missed.removeFirst()))
        }

    private class End(val failure: Throwable?)
}
