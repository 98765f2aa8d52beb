package io.phaseloop.coroutines

import java.util.concurrent.atomic.AtomicBoolean
import java.util.concurrent.atomic.AtomicInteger
import kotlin.coroutines.ContinuationInterceptor
import kotlin.coroutines.CoroutineContext
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.Job
import kotlinx.coroutines.ThreadContextElement

/**
 * Tells a closing loop whether one of its coroutines is on another dispatcher, from where it may yet come back.
 *
 * The tree of jobs shows those that are waiting there. It is not enough, since a block's job ends just before its
 * caller is dispatched. So this also rides in each coroutine's context, and counts the threads that are running one.
 */
internal class WorkElsewhere(
    private val owner: LoopCoroutines,
    private val roots: () -> Sequence<Job>,
) : ThreadContextElement<AtomicBoolean?> {
    private val running = AtomicInteger()

    /** Spares the search for as long as it lasts. Loop thread only. */
    private var lastFound: Job? = null

    override val key
        get() = Key

    /** Loop thread only. The tree comes first, because a coroutine leaves it while it is still counted as running. */
    fun exists(): Boolean {
        if (lastFound?.isCompleted != false) lastFound = find()
        return lastFound != null || running.get() > 0
    }

    private fun find(): Job? {
        val unseen = roots().toCollection(ArrayDeque())
        while (unseen.isNotEmpty()) {
            val job = unseen.removeLast()
            if (runsElsewhere(job)) return job
            unseen += job.children
        }
        return null
    }

    /** The loop knows of its offloads, and of their delays, without being told. */
    private fun runsElsewhere(job: Job): Boolean {
        val context = (job as? CoroutineScope)?.coroutineContext ?: return false
        val usesOwnDispatcher =
            context.dispatcherOf(owner.loop) != null || context[ContinuationInterceptor] === owner.offload
        val hasStarted = job.isActive || job.isCancelled
        return !usesOwnDispatcher && hasStarted && !job.isCompleted && owner.owns(context)
    }

    /** Returns whether this visit is counted, as a flag to clear: the library may restore one state twice. */
    override fun updateThreadContext(context: CoroutineContext): AtomicBoolean? {
        if (owner.loop.inLoop()) return null
        running.incrementAndGet()
        return AtomicBoolean(true)
    }

    override fun restoreThreadContext(
        context: CoroutineContext,
        oldState: AtomicBoolean?,
    ) {
        if (oldState?.getAndSet(false) != true) return
        if (owner.loop.isShutdown) {
            // Behind whatever the coroutine has sent the loop.
            owner.port.deliver { running.decrementAndGet() }
        } else if (running.decrementAndGet() == 0 && owner.loop.isShutdown) {
            owner.port.deliver {}
        }
    }

    companion object Key : CoroutineContext.Key<WorkElsewhere>
}
