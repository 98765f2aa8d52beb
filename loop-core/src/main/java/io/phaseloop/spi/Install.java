package io.phaseloop.spi;

import io.phaseloop.Registration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One JVM-wide setting of a library, which one user at a time may replace. Any thread may use it. */
public final class Install {
    private final String method;

    /** Guarded by the lock. */
    private @Nullable Registration current;

    /** A setting that the named method replaces. */
    public Install(String method) {
        this.method = method;
    }

    /**
     * Makes a change, which returns the way to undo it. The result undoes it once.
     *
     * @throws IllegalStateException if an earlier change is still in place
     */
    public synchronized Registration apply(Supplier<Registration> change) {
        if (current != null) {
            throw new IllegalStateException(method + "() is in effect already, for the whole JVM. Close what the"
                    + " earlier call returned, and do not run such tests in parallel.");
        }
        Registration undo = change.get();
        current = undo;
        return () -> restore(undo);
    }

    @SuppressWarnings("ReferenceEquality")
    private synchronized void restore(Registration undo) {
        if (current == undo) {
            current = null;
            undo.close();
        }
    }
}
