package io.phaseloop.function;

import org.jspecify.annotations.Nullable;

/** A {@link java.util.function.BiFunction} that may throw. The method that takes it says where it runs. */
@FunctionalInterface
public interface CheckedBiFunction<A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object> {
    /** Computes the result for the values. */
    R apply(A first, B second) throws Exception;
}
