package io.phaseloop.internal;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Argument checks whose messages name the method, the argument and the remedy. */
public final class Checks {
    private Checks() {}

    public static <T> T required(@Nullable T argument, String method, String name) {
        if (argument == null) {
            throw new NullPointerException(method + "() was given a null " + name + ". Pass a non-null " + name + ".");
        }
        return argument;
    }

    public static Duration positive(@Nullable Duration argument, String method) {
        Duration duration = notNegative(argument, method);
        if (duration.isZero()) {
            throw new IllegalArgumentException(method + "() was given a duration of zero. Pass a positive one.");
        }
        return duration;
    }

    public static Duration notNegative(@Nullable Duration argument, String method) {
        Duration duration = required(argument, method, "duration");
        if (duration.isNegative()) {
            throw new IllegalArgumentException(
                    method + "() was given " + duration + ". Pass a duration that is not negative.");
        }
        return duration;
    }
}
