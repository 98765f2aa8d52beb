package io.phaseloop.coroutines

import java.util.concurrent.ConcurrentHashMap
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

    /** The coroutine that each other thread is launching: accepted, but perhaps not yet sent to its dispatcher. */
    private val launching = ConcurrentHashMap<Thread, Job>()

    /** Spares the search for as long as it lasts. Loop thread only. */
    private var lastFound: Job? = null

    override val key
        get() = Key

    /** Loop thread only. The tree comes first, because a coroutine leaves it while it is still counted as running. */
    fun exists(): Boolean {
        if (lastFound?.isCompleted != false) lastFound = find()
        return lastFound != null || running.get() > 0 || launching.isNotEmpty()
    }

    /** Before the launch is accepted. Returns what to run once the coroutine has completed. */
    fun launchBegins(job: Job): () -> Unit {
        val startsNow = job is CoroutineScope && job.isActive
        if (owner.loop.inLoop() || owner.loop.isShutdown || !startsNow) return {}
        val thread = Thread.currentThread()
        launching[thread] = job
        return { if (launching[thread] === job) withdraw { launching.remove(thread, job) } }
    }

    /** After this thread has dispatched a coroutine, or has run one. */
    fun launchEnds() {
        if (owner.loop.inLoop()) return
        val thread = Thread.currentThread()
        val job = launching[thread] ?: return
        withdraw { launching.remove(thread, job) }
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
        launchEnds()
        withdraw { running.decrementAndGet() }
    }

    /** A closing loop must first see what the coroutine has sent it, and must wake up to look again. */
    private inline fun withdraw(crossinline step: () -> Unit) {
        if (owner.loop.isShutdown && owner.port.deliver { step() }) return
        step()
        if (owner.loop.isShutdown) owner.port.deliver {}
    }

    companion object Key : CoroutineContext.Key<WorkElsewhere>
}
