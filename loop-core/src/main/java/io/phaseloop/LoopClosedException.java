package io.phaseloop;

import org.jspecify.annotations.Nullable;

/** The loop is closing or has ended, so that a call cannot be made or a piece of work cannot finish. */
public final class LoopClosedException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    LoopClosedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
