package io.phaseloop;

import static io.phaseloop.internal.Checks.required;

/** Aborts its {@link #signal()}, as in JavaScript. Any thread may use it. */
public final class AbortController {
    private final AbortSignal signal;

    /** A controller whose signal belongs to the calling thread's loop. */
    public AbortController() {
        this(Realm.current("new AbortController").loop);
    }

    /** A controller whose signal belongs to the given loop. */
    public AbortController(PhaseLoop loop) {
        this.signal = new AbortSignal(required(loop, "new AbortController", "loop").realm);
    }

    /** The signal to hand to the work. */
    public AbortSignal signal() {
        return signal;
    }

    /** Like {@link #abort(Throwable)}, with an {@link AbortException}. */
    public void abort() {
        abort(new AbortException(null));
    }

    /**
     * Aborts the signal and calls its listeners, unless it is aborted already. Off the loop's thread the call is posted
     * to the poll phase, and after the loop's end it does nothing.
     */
    public void abort(Throwable reason) {
        required(reason, "abort", "reason");
        signal.realm.thread.runOrDeliver(() -> signal.fire(reason));
    }
}
