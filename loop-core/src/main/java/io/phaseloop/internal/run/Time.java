package io.phaseloop.internal.run;

import io.phaseloop.VirtualClock;
import io.phaseloop.internal.Nanos;

/** A loop's clock, as its parts read it. */
public interface Time {
    Time REAL = new Time() {
        @Override
        public long nanoTime() {
            return Nanos.now();
        }

        @Override
        public long read(VirtualClock.Reading purpose) {
            return Nanos.now();
        }
    };

    /** Any thread. */
    long nanoTime();

    /** Loop thread only. Reads the time for a decision that affects the order of callbacks. */
    long read(VirtualClock.Reading purpose);

    /** Loop thread only. As {@link VirtualClock.Stalls#timerSet}. */
    default void timerSet(long deadlineNanos, boolean backdated) {}
}
