package io.phaseloop.function;

import org.jspecify.annotations.Nullable;

/** A {@link java.util.function.Function} that may throw. The method that takes it says where it runs. */
@FunctionalInterface
public interface CheckedFunction<T extends @Nullable Object, R extends @Nullable Object>
        extends ThrowingFunction<T, R> {
    /** Computes the result for the value. */
    @Override
    R apply(T value) throws Exception;
}
