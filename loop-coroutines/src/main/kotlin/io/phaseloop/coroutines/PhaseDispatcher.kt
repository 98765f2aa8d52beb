package io.phaseloop.coroutines

import io.phaseloop.Phase
import io.phaseloop.PhaseLoop
import io.phaseloop.internal.CallSites
import io.phaseloop.spi.Admission
import io.phaseloop.spi.Droppable
import io.phaseloop.spi.Lane
import io.phaseloop.spi.SchedulerPort
import kotlin.coroutines.Continuation
import kotlin.coroutines.ContinuationInterceptor
import kotlin.coroutines.CoroutineContext
import kotlin.coroutines.intrinsics.intercepted
import kotlin.coroutines.jvm.internal.CoroutineStackFrame
import kotlinx.coroutines.CancellableContinuation
import kotlinx.coroutines.CoroutineDispatcher
import kotlinx.coroutines.Delay
import kotlinx.coroutines.DisposableHandle
import kotlinx.coroutines.InternalCoroutinesApi
import kotlinx.coroutines.Job
import kotlinx.coroutines.cancel

/** Makes each dispatch one callback in one phase. Any thread, unless a member says otherwise. */
@OptIn(InternalCoroutinesApi::class)
internal class PhaseDispatcher(
    val owner: LoopCoroutines,
    val phase: Phase,
) : CoroutineDispatcher(), Delay {
    val loop: PhaseLoop = owner.loop
    val port: SchedulerPort = owner.port
    val lane: Lane = port.newLane(phase)

    /** The coroutines whose delay has ended, and whose callback in the phase is still to come. Loop thread only. */
    val waking: MutableSet<Job> = HashSet()

    /** Set from [resumeInPlace] until the dispatch that it causes. It means something only on the loop's thread. */
    private var runsNextInPlace = false

    override fun dispatch(
        context: CoroutineContext,
        block: Runnable,
    ) {
        if (runsNextInPlace && loop.inLoop()) {
            runsNextInPlace = false
            block.run()
        } else {
            post("dispatch", Dispatch(context, block), block)
            owner.elsewhere.launchEnds()
        }
    }

    /** Queues the task in the phase, or tells it that the loop has ended. A trace may name the line of [resumed]. */
    fun post(
        kind: String,
        task: Droppable,
        resumed: Any? = null,
    ) {
        val fallbackSite = if (port.isObserved) suspensionPoint(resumed) else null
        if (!lane.offer(port.observe(kind, task, fallbackSite), Admission.ALWAYS)) task.dropped()
    }

    /**
     * Loop thread only. Continues a suspended coroutine of this dispatcher inside the current callback. It goes by way
     * of [dispatch] because that is where the library installs the coroutine's thread-local values.
     */
    fun <T> resumeInPlace(
        continuation: Continuation<T>,
        result: Result<T>,
    ) {
        val dispatched = continuation.intercepted()
        runsNextInPlace = true
        try {
            dispatched.resumeWith(result)
        } finally {
            runsNextInPlace = false
        }
    }

    override fun scheduleResumeAfterDelay(
        timeMillis: Long,
        continuation: CancellableContinuation<Unit>,
    ) {
        val timer = DelayTimer(this, continuation)
        timer.start("delay", timeMillis)
        continuation.invokeOnCancellation(timer)
    }

    override fun invokeOnTimeout(
        timeMillis: Long,
        block: Runnable,
        context: CoroutineContext,
    ): DisposableHandle = TimeoutTimer(this, context, block).apply { start("withTimeout", timeMillis) }

    /** The loop is one thread already, and the library's view would run many tasks in one callback. */
    override fun limitedParallelism(
        parallelism: Int,
        name: String?,
    ): CoroutineDispatcher {
        require(parallelism >= 1) { "limitedParallelism() was given $parallelism. Pass at least 1." }
        return this
    }

    override fun toString(): String = "$phase dispatcher of $loop"

    private inner class Dispatch(
        private val context: CoroutineContext,
        private val block: Runnable,
    ) : Droppable {
        override fun run() = block.run()

        override fun dropped(): Boolean {
            context.cancel(owner.cancellation())
            owner.survivors.add(block)
            return true
        }
    }
}

/** The user's line at which a coroutine waits: what a trace names when only library code resumes it. */
private fun suspensionPoint(resumed: Any?): StackTraceElement? =
    generateSequence(resumed as? CoroutineStackFrame) { it.callerFrame }
        .filter { CallSites.isUserClass(it.javaClass) }
        .mapNotNull { it.getStackTraceElement() }
        .firstOrNull { it.lineNumber > 0 }

/** This context's dispatcher, if it is one of that loop's. */
internal fun CoroutineContext.dispatcherOf(loop: PhaseLoop): PhaseDispatcher? =
    (this[ContinuationInterceptor] as? PhaseDispatcher)?.takeIf { it.loop === loop }
