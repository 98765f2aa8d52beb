package io.phaseloop.test.internal;

import kotlin.coroutines.AbstractCoroutineContextElement;
import kotlin.coroutines.CoroutineContext;
import kotlinx.coroutines.CoroutineExceptionHandler;

/**
 * A service that kotlinx.coroutines tells of each failure with no handler, before it tells the thread's own. Only the
 * class path finds it, because a module cannot provide a service of a library that may be absent.
 */
public final class CoroutineErrors extends AbstractCoroutineContextElement implements CoroutineExceptionHandler {
    public CoroutineErrors() {
        super(CoroutineExceptionHandler.Key);
    }

    @Override
    public void handleException(CoroutineContext context, Throwable failure) {
        LastResort.offer(failure);
    }
}
