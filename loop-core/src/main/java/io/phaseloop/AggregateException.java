package io.phaseloop;

import java.util.List;

/** Every promise that {@link Promise#any} was given has been rejected. */
public final class AggregateException extends RuntimeException {
    private static final long serialVersionUID = 1;

    AggregateException(List<Throwable> errors) {
        super("All " + errors.size() + " promise(s) were rejected");
        errors.forEach(this::addSuppressed);
    }

    /** The reasons, in the order of the inputs. Any thread. */
    public List<Throwable> errors() {
        return List.of(getSuppressed());
    }
}
