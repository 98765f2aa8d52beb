package io.phaseloop.coroutines

import io.phaseloop.Phase
import io.phaseloop.TimerHandle
import io.phaseloop.spi.Admission
import io.phaseloop.spi.Droppable
import kotlin.coroutines.CoroutineContext
import kotlinx.coroutines.CancellableContinuation
import kotlinx.coroutines.CompletionHandler
import kotlinx.coroutines.DisposableHandle
import kotlinx.coroutines.ExperimentalCoroutinesApi
import kotlinx.coroutines.Job
import kotlinx.coroutines.cancel

/** A timer that a coroutine waits on. If the loop drops it, the coroutine is cancelled rather than left waiting. */
internal abstract class CoroutineTimer(protected val dispatcher: PhaseDispatcher) : Droppable, DisposableHandle {
    // Each is written before the other is read, so a disposal on another thread either finds the timer or is seen.
    @Volatile private var handle: TimerHandle? = null
    @Volatile
    protected var isDisposed = false
        private set

    protected abstract val context: CoroutineContext

    /** Any thread. */
    fun start(
        kind: String,
        millis: Long,
    ) {
        val callback = dispatcher.port.observe(kind, this)
        if (dispatcher.lane.catchUp()) {
            handle = dispatcher.port.startDelay(callback, millis)
        } else if (!dispatcher.lane.sendDelayed(Arrival(callback, millis), Admission.ALWAYS)) {
            dropped()
        }
    }

    /** Any thread. */
    final override fun dispose() {
        isDisposed = true
        val started = handle ?: return
        if (dispatcher.loop.inLoop()) started.cancel() else dispatcher.port.deliver { started.cancel() }
    }

    override fun dropped(): Boolean {
        if (!isDisposed) context.cancel(dispatcher.owner.cancellation())
        return true
    }

    private inner class Arrival(
        private val callback: Runnable,
        private val millis: Long,
    ) : Droppable {
        private val startNanos = dispatcher.loop.clock().nanoTime()

        override fun run() {
            if (isDisposed) return
            handle = dispatcher.port.startDelay(callback, millis, startNanos)
            if (isDisposed) dispose()
        }

        override fun isCancelled() = isDisposed

        override fun dropped() = this@CoroutineTimer.dropped()
    }
}

/** The timer of a `delay`. */
internal class DelayTimer(
    dispatcher: PhaseDispatcher,
    private val continuation: CancellableContinuation<Unit>,
) : CoroutineTimer(dispatcher), CompletionHandler {
    override val context
        get() = continuation.context

    // A dispatch to the timers phase would cost a second timer.
    private var isInPhase = dispatcher.phase == Phase.TIMERS

    @OptIn(ExperimentalCoroutinesApi::class)
    override fun run() {
        val job = context[Job]
        if (isInPhase) {
            dispatcher.waking.remove(job)
            with(continuation) { dispatcher.resumeUndispatched(Unit) }
        } else {
            isInPhase = true
            job?.let(dispatcher.waking::add)
            dispatcher.post("dispatch", this, continuation)
        }
    }

    override fun invoke(cause: Throwable?) = dispose()

    override fun dropped(): Boolean {
        super.dropped()
        // A coroutine need not have a job.
        if (continuation.isActive) continuation.cancel(dispatcher.owner.cancellation())
        return true
    }
}

/**
 * The timer of a `withTimeout` or an `onTimeout`. It acts at once, ahead of whatever is queued in the phase, unless it
 * would overtake a delay that ended before it, as on a late loop. Then it takes the same hop as that delay.
 */
internal class TimeoutTimer(
    dispatcher: PhaseDispatcher,
    override val context: CoroutineContext,
    private val block: Runnable,
) : CoroutineTimer(dispatcher) {
    private var isInPhase = false

    override fun run() {
        if (!isInPhase && wouldOvertakeADelay()) {
            isInPhase = true
            dispatcher.post("withTimeout", this)
        } else if (!isDisposed) {
            block.run()
        }
    }

    /** The block of a `withTimeout` is the job that it cancels. A `select` may be waiting for any coroutine. */
    private fun wouldOvertakeADelay() = dispatcher.waking.isNotEmpty() && (block !is Job || isWaking(block))

    private fun isWaking(job: Job): Boolean = job in dispatcher.waking || job.children.any(::isWaking)
}
