package io.phaseloop.coroutines

import kotlin.coroutines.EmptyCoroutineContext
import kotlinx.coroutines.Dispatchers

/**
 * Runs the coroutines that outlive a loop. Any thread.
 *
 * They share state without locks, so they go one at a time. An aborted loop refuses work while its last callback is
 * still running, so none starts before [release].
 */
internal class Survivors {
    private val elsewhere = Dispatchers.IO.limitedParallelism(1)

    /** Null once released. Guarded by the lock. */
    private var waiting: MutableList<Runnable>? = ArrayList()

    @Synchronized
    fun add(block: Runnable) {
        waiting?.add(block) ?: elsewhere.dispatch(EmptyCoroutineContext, block)
    }

    @Synchronized
    fun release() {
        val due = waiting
        waiting = null
        due?.forEach(::add)
    }
}
