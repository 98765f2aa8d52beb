package io.phaseloop.internal.run;

import java.util.concurrent.atomic.AtomicLong;

/** How busy the loop is: its iterations, its sleep and the lateness of its timers. Any thread may read them. */
public final class Activity {
    private final Time clock;
    private final long startNanos;

    // Only the loop writes these, with stores that need no fence.
    private final AtomicLong iterations = new AtomicLong();
    private final AtomicLong timerLateness = new AtomicLong();
    private final AtomicLong maxTimerLateness = new AtomicLong();

    /**
     * One word, so that a reader cannot see half a change. Awake, it is the time spent idle. Asleep, it is the
     * complement of the moment from which idle time would have run without a break.
     */
    private final AtomicLong idle = new AtomicLong();

    private volatile long endNanos = Long.MAX_VALUE;

    /** The watchdog's verdict. */
    private volatile boolean stalled;

    public Activity(Time clock) {
        this.clock = clock;
        this.startNanos = clock.nanoTime();
    }

    public long startNanos() {
        return startNanos;
    }

    public long iterations() {
        return iterations.getOpaque();
    }

    public double utilization() {
        Times times = times();
        return times.active == 0 ? 0 : (double) times.active / (times.active + times.idle);
    }

    public long idleNanos() {
        return times().idle;
    }

    public long activeNanos() {
        return times().active;
    }

    public long timerLatenessNanos() {
        return timerLateness.getOpaque();
    }

    public long maxTimerLatenessNanos() {
        return maxTimerLateness.getOpaque();
    }

    /** Tries again if the loop woke or fell asleep around the clock's reading, which would count time on the wrong side. */
    private Times times() {
        long word;
        long now;
        do {
            word = idle.getAcquire();
            now = Math.min(clock.nanoTime(), endNanos);
        } while (word != idle.getAcquire());
        long asleep = idleNanos(word, now);
        return new Times(now - startNanos - asleep, asleep);
    }

    private static long idleNanos(long word, long now) {
        return word >= 0 ? word : now - ~word;
    }

    public boolean isStalled() {
        return stalled && endNanos == Long.MAX_VALUE;
    }

    public void setStalled(boolean verdict) {
        stalled = verdict;
    }

    public boolean isAsleep() {
        return idle.getOpaque() < 0;
    }

    public void iterationBegan() {
        iterations.setOpaque(iterations.getPlain() + 1);
    }

    public void sleepBegan(long now) {
        idle.setRelease(~(now - idle.getPlain()));
    }

    public void sleepEnded(long now) {
        idle.setRelease(idleNanos(idle.getPlain(), now));
    }

    public void recordTimerLateness(long nanos) {
        timerLateness.setOpaque(nanos);
        maxTimerLateness.setOpaque(Math.max(nanos, maxTimerLateness.getPlain()));
    }

    public void loopEnded() {
        endNanos = clock.nanoTime();
    }

    private record Times(long active, long idle) {}
}
