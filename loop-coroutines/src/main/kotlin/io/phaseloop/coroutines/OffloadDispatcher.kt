package io.phaseloop.coroutines

import io.phaseloop.AsyncLocal
import io.phaseloop.Settled
import io.phaseloop.spi.Admission
import java.util.concurrent.ConcurrentHashMap
import java.util.concurrent.RejectedExecutionException
import kotlin.coroutines.CoroutineContext
import kotlinx.coroutines.CoroutineDispatcher
import kotlinx.coroutines.Delay
import kotlinx.coroutines.Dispatchers
import kotlinx.coroutines.InternalCoroutinesApi
import kotlinx.coroutines.cancel

/** Makes each dispatch one offload. Any thread. */
@OptIn(InternalCoroutinesApi::class)
internal class OffloadDispatcher(private val owner: LoopCoroutines) :
    CoroutineDispatcher(), Delay by owner.dispatchers.timers {
    /** Those that have no thread yet. Whoever removes one must run it. */
    private val waiting: MutableSet<Dispatch> = ConcurrentHashMap.newKeySet()

    override fun dispatch(
        context: CoroutineContext,
        block: Runnable,
    ) {
        val dispatch = Dispatch(context, block)
        waiting += dispatch
        try {
            // A coroutine sees only the values in its context.
            AsyncLocal.Snapshot.EMPTY.run(Runnable(dispatch::start))
        } catch (refusal: RejectedExecutionException) {
            dispatch.giveUp(refusal)
        }
        owner.elsewhere.launchEnds()
    }

    fun giveUpWaiting(why: Throwable) = waiting.forEach { it.giveUp(why) }

    override fun toString(): String = "offload dispatcher of ${owner.loop}"

    private inner class Dispatch(
        private val context: CoroutineContext,
        private val block: Runnable,
    ) {
        fun start() {
            owner.port.offload("offloaded coroutine", Admission.ALWAYS, { if (waiting.remove(this)) block.run() }) {
                if (it is Settled.Rejected) giveUp(it.reason())
            }
        }

        /** A block must run even so, or its coroutine would never end. */
        fun giveUp(why: Throwable) {
            if (waiting.remove(this)) {
                context.cancel(why.asCancellation())
                Dispatchers.IO.dispatch(context, block)
            }
        }
    }
}
