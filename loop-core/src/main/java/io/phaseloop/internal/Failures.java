package io.phaseloop.internal;

/** How failures travel: unwrapped, and past every handler when they are fatal. */
public final class Failures {
    private Failures() {}

    /** Throws the failure as it is, checked or not. Callers write {@code throw} before it, for the compiler. */
    @SuppressWarnings("unchecked")
    public static <E extends Throwable> RuntimeException rethrow(Throwable failure) throws E {
        throw (E) failure;
    }

    /** Whether the failure ends the loop, whatever its handlers. After it, no queue can be trusted to be whole. */
    public static boolean isFatal(Throwable failure) {
        return failure instanceof OutOfMemoryError;
    }

    /** Returns the failure for handling, unless it is fatal: then it travels on up to the loop. */
    public static Throwable unlessFatal(Throwable failure) {
        if (isFatal(failure)) {
            throw rethrow(failure);
        }
        return failure;
    }
}
