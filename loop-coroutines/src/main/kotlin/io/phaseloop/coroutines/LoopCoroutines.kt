package io.phaseloop.coroutines

import io.phaseloop.LoopClosedException
import io.phaseloop.PerPhase
import io.phaseloop.PhaseLoop
import io.phaseloop.spi.CloseNotice
import io.phaseloop.spi.LoopPort
import io.phaseloop.spi.SchedulerPort
import java.util.concurrent.ConcurrentHashMap
import kotlin.coroutines.CoroutineContext
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.CoroutineDispatcher
import kotlinx.coroutines.CoroutineExceptionHandler
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Job
import kotlinx.coroutines.SupervisorJob

/**
 * The dispatcher of each phase, the same five on every call. Any thread may use them.
 *
 * Each start or resumption of a coroutine is one callback in that phase, in order of dispatch. `delay` and
 * `withTimeout` are timers on the loop's clock, which go on in that phase. A coroutine that outlives the loop is
 * cancelled and finishes on another thread, one at a time.
 */
public val PhaseLoop.dispatchers: PerPhase<CoroutineDispatcher>
    get() = coroutines.publicDispatchers

/**
 * A dispatcher for blocking work, on the threads of [PhaseLoop.offload]. Any thread may use it. While a coroutine runs
 * there, the loop stays alive and virtual time stands still. `delay` and `withTimeout` are timers on the loop's clock.
 */
public val PhaseLoop.offloadDispatcher: CoroutineDispatcher
    get() = coroutines.offload

/**
 * A supervisor scope on the microtask dispatcher, which keeps the loop alive while it has children. Any thread.
 *
 * The failure of a `launch` is an uncaught exception of the loop. Cancelling the scope is final, and affects only its
 * children.
 *
 * Each child is a call, which a closing loop finishes if it can. It then cancels the rest and waits for their `finally`
 * blocks. A child that another thread starts once the loop is shut down is refused: its job is returned cancelled, with
 * a `RejectedExecutionException` as the cause.
 */
public val PhaseLoop.scope: CoroutineScope
    get() = coroutines.scope

internal val PhaseLoop.coroutines: LoopCoroutines
    get() = LoopPort.of(this).attachment(LoopCoroutines::class.java, ::LoopCoroutines)

/** All that this adapter keeps for one loop. Any thread. */
internal class LoopCoroutines(val loop: PhaseLoop) : CloseNotice {
    val port: SchedulerPort = SchedulerPort.of(loop)
    val survivors = Survivors()
    val dispatchers: PerPhase<PhaseDispatcher> = PerPhase.PHASES.map { PhaseDispatcher(this, it) }
    val publicDispatchers: PerPhase<CoroutineDispatcher> = dispatchers.map { it }
    val offload = OffloadDispatcher(this)
    val cleanUps = CleanUps(port)

    /** The async functions that are doing more than awaiting a promise. The others are retained by that alone. */
    val busyFunctions: MutableSet<Job> = ConcurrentHashMap.newKeySet()

    // Two, because cancelling the scope spares the mains.
    private val mains = SupervisorJob()
    private val launches = SupervisorJob()

    val elsewhere = WorkElsewhere(this) { sequenceOf(mains, launches) + busyFunctions }

    private val failures = CoroutineExceptionHandler { _, failure ->
        if (!mains.isCancelled || !failure.meansCutShort()) port.reportUncaught(failure)
    }

    /** What the loop's own coroutines start with, apart from a parent. */
    val context: CoroutineContext = failures + elsewhere + dispatchers.microtask

    val mainScope = CoroutineScope(context + CallingJob(mains, this, "main coroutine"))
    val scope = CoroutineScope(context + CallingJob(launches, this, "coroutine"))

    init {
        port.addWorkElsewhere(elsewhere::exists)
        port.retainUntilClose(this)
    }

    /** Whether the coroutine descends from the scope, a main or an async function of this loop. */
    fun owns(coroutine: CoroutineContext): Boolean = coroutine[WorkElsewhere] === elsewhere

    /** What a coroutine is cancelled with when the end of the loop cuts it short. */
    fun cancellation(): CancellationException = port.closedException().asCancellation()

    override fun cut(why: LoopClosedException) {
        (mains.children + launches.children).forEach(cleanUps::waitFor)
        cancelAll(why)
    }

    override fun ended(why: LoopClosedException) {
        try {
            cancelAll(why)
            offload.giveUpWaiting(why)
        } finally {
            survivors.release()
        }
    }

    private fun cancelAll(why: LoopClosedException) {
        val cancellation = why.asCancellation()
        mains.cancel(cancellation)
        launches.cancel(cancellation)
    }
}
