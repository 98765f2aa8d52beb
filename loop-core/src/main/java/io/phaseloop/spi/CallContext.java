package io.phaseloop.spi;

import io.phaseloop.AsyncLocal;
import io.phaseloop.ContextCarrier;

/** The {@link AsyncLocal} values and {@linkplain ContextCarrier carried state} of one moment. Any thread may use it. */
public interface CallContext {
    /** Runs the action at once, in this context in place of the thread's. */
    void run(Runnable action);

    /** Whether it has no values and no carried state. A callback that has none either need not enter it. */
    boolean isEmpty();
}
