package io.phaseloop;

import java.util.concurrent.atomic.AtomicLong;

/** A loop's live figures, as plain values for a gauge. Any thread may read them. Times are on the loop's clock. */
public final class LoopMetrics {
    private final LoopClock clock;
    private final Inbox inbox;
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

    LoopMetrics(LoopClock clock, Inbox inbox) {
        this.clock = clock;
        this.inbox = inbox;
        this.startNanos = clock.nanoTime();
    }

    /** When the loop was created. */
    public long startNanos() {
        return startNanos;
    }

    /** How many iterations have begun. */
    public long iterations() {
        return iterations.getOpaque();
    }

    /**
     * The share of its life, from 0 to 1, that the loop has spent doing anything but sleep: Node's event-loop
     * utilization. For a recent window, take differences of {@link #activeNanos()} and {@link #idleNanos()}.
     */
    public double utilization() {
        Times times = times();
        return times.active == 0 ? 0 : (double) times.active / (times.active + times.idle);
    }

    /** The time spent asleep in the poll phase. */
    public long idleNanos() {
        return times().idle;
    }

    /** The time spent awake. */
    public long activeNanos() {
        return times().active;
    }

    /**
     * How long after the deadline of the most recent timer the timers phase that ran it began. Of timers of one delay
     * that fire together, the oldest counts.
     */
    public long timerLatenessNanos() {
        return timerLateness.getOpaque();
    }

    /** The greatest {@link #timerLatenessNanos()} so far. */
    public long maxTimerLatenessNanos() {
        return maxTimerLateness.getOpaque();
    }

    /** How many tasks from other threads are waiting for a poll phase. */
    public int inboxDepth() {
        return inbox.size();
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

    boolean isAsleep() {
        return idle.getOpaque() < 0;
    }

    void iterationBegan() {
        iterations.setOpaque(iterations.getPlain() + 1);
    }

    void sleepBegan(long now) {
        idle.setRelease(~(now - idle.getPlain()));
    }

    void sleepEnded(long now) {
        idle.setRelease(idleNanos(idle.getPlain(), now));
    }

    void recordTimerLateness(long nanos) {
        timerLateness.setOpaque(nanos);
        maxTimerLateness.setOpaque(Math.max(nanos, maxTimerLateness.getPlain()));
    }

    void loopEnded() {
        endNanos = clock.nanoTime();
    }

    private record Times(long active, long idle) {}
}
