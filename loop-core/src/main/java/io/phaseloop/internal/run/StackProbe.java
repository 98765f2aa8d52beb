package io.phaseloop.internal.run;

import io.phaseloop.internal.CallSites;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Takes the loop's stack from the inside, at a scheduling call. A sample from outside often misses the short callbacks
 * of a chain, but the call that prolongs the chain has one on its stack.
 */
public final class StackProbe {
    /** Promises and operators schedule hops of their own between the user's, and some chains have no others. */
    private static final int MOST_CALLS_PASSED_OVER = 32;

    private int passedOver;
    private volatile StackTraceElement @Nullable [] stack;

    /** Loop thread only. Returns whether the probe has taken this call's stack, and is done. */
    boolean offerStack() {
        if (CallSites.nearest() == null && passedOver++ < MOST_CALLS_PASSED_OVER) {
            return false;
        }
        stack = Arrays.stream(Thread.currentThread().getStackTrace())
                .skip(2)
                .dropWhile(frame -> frame.getClassName().equals(Binder.class.getName()))
                .toArray(StackTraceElement[]::new);
        return true;
    }

    /** Any thread. Null until it has one. */
    public StackTraceElement @Nullable [] stack() {
        return stack;
    }
}
