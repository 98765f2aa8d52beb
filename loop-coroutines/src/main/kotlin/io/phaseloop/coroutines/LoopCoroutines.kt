package io.phaseloop.coroutines

import io.phaseloop.LoopClosedException
import io.phaseloop.PerPhase
import io.phaseloop.PhaseLoop
import io.phaseloop.spi.CloseNotice
import io.phaseloop.spi.LoopPort
import io.phaseloop.spi.SchedulerPort
import kotlinx.coroutines.CancellationException
import kotlinx.coroutines.CoroutineDispatcher
import kotlinx.coroutines.CoroutineExceptionHandler
import kotlinx.coroutines.CoroutineScope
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
 * A supervisor scope on the microtask dispatcher, which keeps the loop alive while it has children. Any thread.
 *
 * The failure of a `launch` is an uncaught exception of the loop. Closing the loop cancels the children and waits for
 * them, so their `finally` blocks run on the loop. Cancelling the scope is final, and affects only its children.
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

    private val supervisor = SupervisorJob()

    /** For mains and async functions, which hold the loop themselves and do not end with a cancelled [scope]. */
    val unheldScope =
        CoroutineScope(
            supervisor +
                dispatchers.microtask +
                CoroutineExceptionHandler { _, failure -> port.reportUncaught(failure) }
        )
    val scope = CoroutineScope(unheldScope.coroutineContext + HoldingJob(SupervisorJob(supervisor), port))

    init {
        port.retainUntilClose(this)
    }

    /** What a coroutine is cancelled with when the end of the loop cuts it short. */
    fun cancellation(): CancellationException = port.closedException().let { CancellationException(it.message, it) }

    override fun cut(why: LoopClosedException) = supervisor.cancel(cancellation())

    override fun ended(why: LoopClosedException) {
        try {
            supervisor.cancel(cancellation())
        } finally {
            survivors.release()
        }
    }
}
