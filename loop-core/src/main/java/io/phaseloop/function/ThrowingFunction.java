package io.phaseloop.function;

import org.jspecify.annotations.Nullable;

/** A function that may throw anything, so that a rejection handler can throw its reason again. */
@FunctionalInterface
public interface ThrowingFunction<T extends @Nullable Object, R extends @Nullable Object> {
    /** Computes the result for the value. */
    R apply(T value) throws Throwable;
}
