package io.phaseloop.spi;

import io.phaseloop.internal.Checks;
import org.jspecify.annotations.Nullable;

/** Argument checks, so that an adapter's messages read like the core's. Any thread may call them. */
public final class Arguments {
    private Arguments() {}

    /** Returns the argument, or throws a {@link NullPointerException} that names it and the method. */
    public static <T> T required(@Nullable T argument, String method, String name) {
        return Checks.required(argument, method, name);
    }

    /** Returns the count, or throws an {@link IllegalArgumentException} if it is below one. */
    public static int positive(int count, String method, String name) {
        if (count < 1) {
            throw new IllegalArgumentException(
                    method + "() was given a " + name + " of " + count + ". Pass a positive one.");
        }
        return count;
    }

    /** The error for a subscription's {@code request} of less than one. */
    public static IllegalArgumentException badRequest(long count) {
        return new IllegalArgumentException(
                "request() was given " + count + ", which Reactive Streams rule 3.9 forbids. Request at least 1.");
    }
}
