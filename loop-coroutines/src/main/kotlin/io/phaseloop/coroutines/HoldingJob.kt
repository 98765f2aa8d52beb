// The library deprecates the child protocol to keep applications away. It has no other notice of a new child.
@file:Suppress("DEPRECATION_ERROR")

package io.phaseloop.coroutines

import io.phaseloop.spi.LoopPort
import java.util.concurrent.RejectedExecutionException
import kotlin.coroutines.CoroutineContext
import kotlinx.coroutines.ChildHandle
import kotlinx.coroutines.ChildJob
import kotlinx.coroutines.InternalCoroutinesApi
import kotlinx.coroutines.InternalForInheritanceCoroutinesApi
import kotlinx.coroutines.Job

/** A view of a job whose children each hold the loop open, even a closing one, on whatever thread they run. */
@OptIn(InternalCoroutinesApi::class, InternalForInheritanceCoroutinesApi::class)
internal class HoldingJob(
    private val job: Job,
    private val port: LoopPort,
) : Job by job {
    override fun attachChild(child: ChildJob): ChildHandle {
        try {
            val hold = port.beginWork("coroutine")
            child.invokeOnCompletion { hold.close() }
        } catch (_: RejectedExecutionException) {
            // The loop has ended, which cancels the job and so this child.
        }
        return job.attachChild(child)
    }

    // Delegated, these four would put the bare job in a context in place of this view.

    override fun <E : CoroutineContext.Element> get(key: CoroutineContext.Key<E>): E? = super.get(key)

    override fun <R> fold(
        initial: R,
        operation: (R, CoroutineContext.Element) -> R,
    ): R = super.fold(initial, operation)

    override fun minusKey(key: CoroutineContext.Key<*>): CoroutineContext = super.minusKey(key)

    override fun plus(context: CoroutineContext): CoroutineContext = super.plus(context)

    override fun toString(): String = job.toString()
}
