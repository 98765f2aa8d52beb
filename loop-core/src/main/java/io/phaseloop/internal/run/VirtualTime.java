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
    private final boolean followsRealTime;
    private final long realStartNanos = Nanos.now();

    public VirtualTime(VirtualClock.Stalls stalls, boolean followsRealTime) {
        this.stalls = stalls;
        this.followsRealTime = followsRealTime;
    }

    public boolean followsRealTime() {
        return followsRealTime;
    }

    public VirtualClock.Stalls stalls() {
        return stalls;
    }

    @Override
    public long nanoTime() {
        return followsRealTime
                ? Math.min(Nanos.plus(nanos.get(), Nanos.now() - realStartNanos), END_OF_TIME)
                : nanos.get();
    }

    @Override
    public long read(VirtualClock.Reading purpose) {
        long stall = stalls.nanosBefore(purpose);
        if (stall > 0) {
            pass(stall);
        }
        return nanoTime();
    }

    @Override
    public void timerSet(long deadlineNanos, boolean backdated) {
        stalls.timerSet(deadlineNanos, backdated);
    }

    public void advanceTo(long targetNanos) {
        if (targetNanos > nanoTime() && !followsRealTime) {
            nanos.setRelease(Math.min(targetNanos, END_OF_TIME));
        }
    }

    public void pass(long elapsed) {
        nanos.updateAndGet(now -> Math.min(Nanos.plus(now, elapsed), END_OF_TIME));
    }
}
