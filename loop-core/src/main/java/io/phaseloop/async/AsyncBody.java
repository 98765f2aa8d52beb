package io.phaseloop.async;

import org.jspecify.annotations.Nullable;

/**
 * The body of an async function that has a value. A lambda of this type may await. Run it with
 * {@link io.phaseloop.Async#async(AsyncBody)}, as often as you like.
 *
 * @param <T> the value
 */
@FunctionalInterface
public interface AsyncBody<T extends @Nullable Object> {
    /** The code as it is written. A body that awaits refuses to be called in this way. */
    T call() throws Exception;
}
