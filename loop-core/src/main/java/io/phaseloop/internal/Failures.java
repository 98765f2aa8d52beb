package io.phaseloop.internal;

import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** How failures travel: unwrapped, and past every handler when they are fatal. */
public final class Failures {
    private Failures() {}

    /** Throws the failure as it is, checked or not. Callers write {@code throw} before it, for the compiler. */
    @SuppressWarnings("unchecked")
    public static <E extends Throwable> RuntimeException rethrow(Throwable failure) throws E {
        throw (E) failure;
    }

    /** Calls the function, and throws what it throws as it is. */
    public static <T extends @Nullable Object> T call(Callable<T> function) {
        try {
            return function.call();
        } catch (Exception e) {
            throw rethrow(e);
        }
    }

    /** Whether the failure ends the loop, whatever its handlers. After it, no queue can be trusted to be whole. */
    public static boolean isFatal(Throwable failure) {
        return failure instanceof OutOfMemoryError error && !MemoryReserve.isSurvivable(error);
    }

    /** Returns the failure for handling, unless it is fatal: then it travels on up to the loop. */
    public static Throwable unlessFatal(Throwable failure) {
        if (isFatal(failure)) {
            throw rethrow(failure);
        }
        return failure;
    }
}
