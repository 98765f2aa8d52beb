package io.phaseloop.async;

import org.jspecify.annotations.Nullable;

/**
 * The body of an async generator. A lambda of this type may await and yield. Run it with
 * {@link io.phaseloop.Async#generator}.
 *
 * @param <T> the values that it yields
 */
@FunctionalInterface
public interface GeneratorBody<T extends @Nullable Object> {
    /** The code as it is written. A body that awaits or yields refuses to be called in this way. */
    void run(Yielder<T> out) throws Exception;
}
