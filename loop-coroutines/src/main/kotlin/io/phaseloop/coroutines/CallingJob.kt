// The library deprecates the child protocol to keep applications away. It has no other notice of a new child.
@file:Suppress("DEPRECATION_ERROR")

package io.phaseloop.coroutines

import java.util.concurrent.RejectedExecutionException
import kotlin.coroutines.CoroutineContext
import kotlinx.coroutines.ChildHandle
import kotlinx.coroutines.ChildJob
import kotlinx.coroutines.InternalCoroutinesApi
import kotlinx.coroutines.InternalForInheritanceCoroutinesApi
import kotlinx.coroutines.Job
import kotlinx.coroutines.NonDisposableHandle

/** A view of a job whose children are each a call of the loop, and keep it alive on whatever thread they run. */
@OptIn(InternalCoroutinesApi::class, InternalForInheritanceCoroutinesApi::class)
internal class CallingJob(
    private val job: Job,
    private val owner: LoopCoroutines,
    private val description: String,
) : Job by job {
    override fun attachChild(child: ChildJob): ChildHandle {
        val endLaunch = owner.elsewhere.launchBegins(child)
        return try {
            val call = owner.port.beginCall()
            child.invokeOnCompletion {
                endLaunch()
                call.close()
            }
            val hold = owner.loop.keepAlive(description)
            child.invokeOnCompletion { hold.close() }
            job.attachChild(child)
        } catch (refusal: RejectedExecutionException) {
            endLaunch()
            // A builder never throws. This is how the library's own dispatchers pass on a refusal.
            child.cancel(refusal.asCancellation())
            NonDisposableHandle
        }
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
