package io.phaseloop;

import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Node's {@code AbortError}. When an operation is rejected with one, its cause is the signal's reason. */
public final class AbortException extends CancellationException {
    private static final long serialVersionUID = 1;

    /** A field of its own keeps the debug mode of coroutines from replacing the exception with a copy. */
    private final @Nullable Throwable reason;

    /** An exception for an operation that was aborted for this reason, if there is one. Any thread. */
    public AbortException(@Nullable Throwable reason) {
        super("The operation was aborted");
        this.reason = reason;
        initCause(reason);
    }

    /** The signal's reason, which is also the cause. */
    public @Nullable Throwable reason() {
        return reason;
    }
}
