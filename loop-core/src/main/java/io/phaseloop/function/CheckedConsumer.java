package io.phaseloop.function;

import org.jspecify.annotations.Nullable;

/** A {@link java.util.function.Consumer} that may throw. The method that takes it says where it runs. */
@FunctionalInterface
public interface CheckedConsumer<T extends @Nullable Object> extends ThrowingConsumer<T> {
    /** Acts on the value. */
    @Override
    void accept(T value) throws Exception;
}
