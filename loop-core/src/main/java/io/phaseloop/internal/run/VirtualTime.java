package io.phaseloop.internal.run;

import io.phaseloop.VirtualClock;
import io.phaseloop.internal.Nanos;
import java.util.concurrent.atomic.AtomicLong;

/** The time behind a {@link VirtualClock}. Any thread may read it. */
public final class VirtualTime implements Time {
    /** One short of never, so that a saturated deadline stays out of reach. */
    public static final long END_OF_TIME = Nanos.NEVER - 1;

    private final AtomicLong nanos = new AtomicLong();
    private final VirtualClock.Stalls stalls;

    public VirtualTime(VirtualClock.Stalls stalls) {
        this.stalls = stalls;
    }

    public VirtualClock.Stalls stalls() {
        return stalls;
    }

    @Override
    public long nanoTime() {
        return nanos.get();
    }

    @Override
    public long read(VirtualClock.Reading purpose) {
        long stall = stalls.nanosBefore(purpose);
        if (stall > 0) {
            pass(stall);
        }
        return nanoTime();
    }

    public void advanceTo(long targetNanos) {
        if (targetNanos > nanoTime()) {
            nanos.set(Math.min(targetNanos, END_OF_TIME));
        }
    }

    public void pass(long elapsed) {
        nanos.updateAndGet(now -> Math.min(Nanos.plus(now, elapsed), END_OF_TIME));
    }
}
