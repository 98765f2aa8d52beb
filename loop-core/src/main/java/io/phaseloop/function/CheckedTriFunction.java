package io.phaseloop.function;

import org.jspecify.annotations.Nullable;

/** A function of three values that may throw. The method that takes it says where it runs. */
@FunctionalInterface
public interface CheckedTriFunction<
        A extends @Nullable Object,
        B extends @Nullable Object,
        C extends @Nullable Object,
        R extends @Nullable Object> {
    /** Computes the result for the values. */
    R apply(A first, B second, C third) throws Exception;
}
