package io.phaseloop;

import java.util.List;

/** Every promise that {@link Promise#any} was given has been rejected. */
public final class AggregateException extends RuntimeException {
    private static final long serialVersionUID = 2;

    private final Throwable[] errors;

    /** The reasons are also suppressed, so that a stack trace shows them. Anyone may add to that list. */
    AggregateException(Throwable[] errors) {
        super("All " + errors.length + " promise(s) were rejected");
        this.errors = errors;
        for (Throwable error : errors) {
            addSuppressed(error);
        }
    }

    /** The reasons, in the order of the inputs. Any thread. */
    public List<Throwable> errors() {
        return List.of(errors);
    }
}
