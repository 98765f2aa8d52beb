package io.phaseloop.async;

import io.phaseloop.Promise;
import org.jspecify.annotations.Nullable;

/**
 * What {@link io.phaseloop.Async#generator} makes: JavaScript's async generator, with its count of microtasks. Requests
 * that come while it is running wait their turn. Loop thread only.
 *
 * @param <T> the values
 */
public interface AsyncGenerator<T extends @Nullable Object> extends AsyncIterator<T> {
    /** JavaScript's {@code throw()}: the yield at which the body waits throws the reason. */
    Promise<Next<T>> fail(Throwable reason);
}
