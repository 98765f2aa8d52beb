package io.phaseloop.spi;

import io.phaseloop.internal.PaddedCounter;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a subscriber's last signal from overlapping the others. Any thread may use it.
 *
 * <p>One thread at a time sends values, each between {@link #enter} and {@link #leave}. The end can come on any thread
 * at any moment, as a cancellation or the end of a loop does. If it finds the sender inside, the sender runs it on
 * leaving. Nobody waits, and the last signal sees all that the sender wrote inside.
 */
public final class SignalGate {
    /** Counts the sender while it is inside, and the last signal from its arrival on. */
    private final PaddedCounter occupants = new PaddedCounter();

    private final AtomicReference<@Nullable Runnable> last = new AtomicReference<>();

    /** An open gate. */
    public SignalGate() {}

    /** Returns whether the caller may signal, and then must {@link #leave}. False if it is closed or occupied. */
    public boolean enter() {
        return occupants.compareAndSet(0, 1);
    }

    /** Runs the last signal if it has come since {@link #enter}. */
    public void leave() {
        Runnable waiting = occupants.addAndGet(-1) == 0 ? null : last.get();
        if (waiting != null) {
            waiting.run();
        }
    }

    /** Runs the last signal now, or leaves it to the sender. Only the first call counts, and returns true. */
    public boolean close(Runnable lastSignal) {
        boolean first = last.compareAndSet(null, lastSignal);
        if (first && occupants.addAndGet(1) == 1) {
            lastSignal.run();
        }
        return first;
    }

    /** Whether the last signal has come, though it may not have run yet. */
    public boolean isClosed() {
        return last.get() != null;
    }

    /** Whether {@link #enter} would succeed now. */
    public boolean isFree() {
        return occupants.get() == 0;
    }
}
