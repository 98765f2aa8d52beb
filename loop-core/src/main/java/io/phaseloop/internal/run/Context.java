package io.phaseloop.internal.run;

import io.phaseloop.AsyncLocal;
import io.phaseloop.ContextCarrier;
import io.phaseloop.Registration;
import io.phaseloop.internal.thread.ThreadState;
import io.phaseloop.spi.CallContext;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The {@link AsyncLocal} values and the carried state of one moment. Any thread.
 *
 * @param values null for none
 * @param carried null on a loop with no carrier
 */
record Context(AsyncLocal.@Nullable Snapshot values, ContextCarrier.@Nullable Captured carried) implements CallContext {
    static final Context NONE = new Context(null, null);

    @Override
    public void run(Runnable action) {
        AsyncLocal.Snapshot outer = ThreadState.swapValues(values);
        try {
            runCarried(carried, action, Runnable::run);
        } finally {
            ThreadState.swapValues(outer);
        }
    }

    @Override
    public boolean isEmpty() {
        return values == null && carried == null;
    }

    /** Runs the step on its subject with the carried state. In two parts, so that no caller allocates. */
    static <T> void runCarried(ContextCarrier.@Nullable Captured carried, T subject, Consumer<T> step) {
        if (carried == null) {
            step.accept(subject);
            return;
        }
        Registration entered = carried.enter();
        try (entered) {
            step.accept(subject);
        }
    }
}
