package io.phaseloop.spi;

import io.phaseloop.internal.Nanos;

/** When a delayed or periodic task is due, on its loop's clock. */
final class Timing {
    static final long ONCE = -1;

    final long startNanos;
    final long delayNanos;
    final long periodNanos;
    long dueNanos;

    Timing(long startNanos, long delayNanos, long periodNanos) {
        this.startNanos = startNanos;
        this.delayNanos = delayNanos;
        this.periodNanos = periodNanos;
        this.dueNanos = Nanos.plus(startNanos, Math.max(0, delayNanos));
    }

    boolean isPeriodic() {
        return periodNanos != ONCE;
    }

    /** Moves on by one period from the last due time, not from now: a fixed rate. */
    long nextDue() {
        dueNanos = Nanos.plus(dueNanos, periodNanos);
        return dueNanos;
    }
}
