package io.phaseloop.spi;

import io.phaseloop.AbortException;
import io.phaseloop.LoopClosedException;
import org.jspecify.annotations.Nullable;

/** What an operation fails with when its signal is aborted. Any thread may ask. */
public final class Aborts {
    private Aborts() {}

    /** Closing aborts the signals that we handed out, and a wait then fails as it would have without one. */
    public static Throwable failureFor(@Nullable Throwable reason) {
        return reason instanceof LoopClosedException ? reason : new AbortException(reason);
    }
}
