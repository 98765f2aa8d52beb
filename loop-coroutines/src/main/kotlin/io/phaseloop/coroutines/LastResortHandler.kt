package io.phaseloop.coroutines

import io.phaseloop.spi.LastResort
import kotlin.coroutines.AbstractCoroutineContextElement
import kotlin.coroutines.CoroutineContext
import kotlinx.coroutines.CoroutineExceptionHandler

/**
 * A service that the library tells of each failure with no handler, on any thread, before it tells the thread's own
 * handler. It does nothing unless a test has routed such failures to its loop.
 */
internal class LastResortHandler :
    AbstractCoroutineContextElement(CoroutineExceptionHandler), CoroutineExceptionHandler {
    override fun handleException(
        context: CoroutineContext,
        exception: Throwable,
    ) {
        LastResort.offer(exception)
    }
}
