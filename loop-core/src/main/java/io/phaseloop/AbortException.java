package io.phaseloop;

import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Node's {@code AbortError}. When an operation is rejected with one, its cause is the signal's reason. */
public final class AbortException extends CancellationException {
    private static final long serialVersionUID = 1;

    /** An exception for an operation that was aborted for this reason, if there is one. Any thread. */
    public AbortException(@Nullable Throwable reason) {
        super("The operation was aborted");
        initCause(reason);
    }
}
