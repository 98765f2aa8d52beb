package io.phaseloop.coroutines

import io.phaseloop.LoopClosedException
import io.phaseloop.spi.CloseNotice
import kotlin.coroutines.AbstractCoroutineContextElement
import kotlin.coroutines.CoroutineContext
import kotlin.coroutines.jvm.internal.CoroutineStackFrame
import kotlinx.coroutines.CoroutineScope
import kotlinx.coroutines.DisposableHandle
import kotlinx.coroutines.ExperimentalCoroutinesApi
import kotlinx.coroutines.Job
import kotlinx.coroutines.currentCoroutineContext

/** Loop thread only. Lets the loop end during [wait] if the caller is an async function with nothing else to do. */
internal suspend inline fun <T> whileOnlyAwaiting(wait: () -> T): T {
    val context = currentCoroutineContext()
    val hold = context[FunctionHold]?.takeIf { it.beginAwait(context[Job]) }
    try {
        return wait()
    } finally {
        hold?.endAwait()
    }
}

/**
 * An async function's hold on the loop, and the loop's on the function. Both are let go while its body awaits a promise
 * and it has no children. The cut cancels it, and waits for it unless it does so for an ancestor.
 */
@OptIn(ExperimentalCoroutinesApi::class)
internal class FunctionHold(
    private val owner: LoopCoroutines,
    private val supervisor: Job,
    private val isRoot: Boolean,
) : AbstractCoroutineContextElement(FunctionHold), CloseNotice {
    private val hold = owner.loop.keepAlive("async function")
    private val notice = owner.port.onClose(this)

    // Loop thread only.
    var body: Job? = null
    private var awaiting: Job? = null
    private var childWatch: DisposableHandle? = null

    init {
        setBusy(true)
    }

    /** Returns whether it is the body that awaits, rather than a child. */
    fun beginAwait(caller: Job?): Boolean {
        var job = caller
        while (job != null && job !== body && isBlockOnLoop(job)) job = job.parent
        if (job !== body || !owner.loop.inLoop()) return false
        awaiting = caller
        releaseAfterChildren()
        return true
    }

    fun endAwait() {
        if (!owner.loop.inLoop()) return
        awaiting = null
        childWatch?.dispose()
        childWatch = null
        setBusy(true)
    }

    /** Any thread. */
    fun close() {
        hold.close()
        notice.close()
        owner.busyFunctions -= supervisor
    }

    override fun cut(why: LoopClosedException) {
        if (isRoot) owner.cleanUps.waitFor(supervisor)
        ended(why)
    }

    override fun ended(why: LoopClosedException) = supervisor.cancel(why.asCancellation())

    private fun setBusy(isBusy: Boolean) {
        if (isBusy) hold.ref() else hold.unref()
        if (isBusy) owner.busyFunctions += supervisor else owner.busyFunctions -= supervisor
    }

    /** The job of a block such as `coroutineScope` has a caller, which is suspended until the block ends. */
    private fun isBlockOnLoop(job: Job): Boolean =
        job is CoroutineStackFrame && job is CoroutineScope && job.coroutineContext.dispatcherOf(owner.loop) != null

    private fun releaseAfterChildren() {
        val child = runningChild(awaiting ?: return, null)
        childWatch?.dispose()
        if (child == null) {
            setBusy(false)
        } else {
            childWatch = child.invokeOnCompletion { owner.port.runOrDeliver(::releaseAfterChildren) }
        }
    }

    /** Searches the blocks from the one that awaits outwards, up to the body. */
    private tailrec fun runningChild(
        block: Job,
        inner: Job?,
    ): Job? {
        val child = block.children.firstOrNull { it !== inner && !it.isCompleted }
        return if (child != null || block === body) child else runningChild(block.parent ?: return null, block)
    }

    companion object Key : CoroutineContext.Key<FunctionHold>
}
