package io.phaseloop.function;

import org.jspecify.annotations.Nullable;

/** A consumer that may throw anything, so that a rejection handler can throw its reason again. */
@FunctionalInterface
public interface ThrowingConsumer<T extends @Nullable Object> {
    /** Acts on the value. */
    void accept(T value) throws Throwable;
}
