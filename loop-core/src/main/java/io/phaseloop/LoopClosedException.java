package io.phaseloop;

import org.jspecify.annotations.Nullable;

/** The loop is closing or has ended, so that a call cannot be made or a piece of work cannot finish. */
public final class LoopClosedException extends IllegalStateException {
    private static final long serialVersionUID = 1;

    /** A field of its own also keeps the debug mode of coroutines from replacing the exception with a copy. */
    private final String loopName;

    /** An exception of the named loop. Its cause, if there is one, is what aborted that loop. */
    public LoopClosedException(String loopName, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.loopName = loopName;
    }

    /** The name of the loop. */
    public String loopName() {
        return loopName;
    }
}
