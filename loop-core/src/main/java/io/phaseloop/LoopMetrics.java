package io.phaseloop;

/** A loop's live figures, as plain values for a gauge. Any thread may read them. Times are on the loop's clock. */
public interface LoopMetrics {
    /** When the loop was created. */
    long startNanos();

    /** How many iterations have begun. */
    long iterations();

    /**
     * The share of its life, from 0 to 1, that the loop has spent doing anything but sleep: Node's event-loop
     * utilization. For a recent window, take differences of {@link #activeNanos()} and {@link #idleNanos()}.
     */
    double utilization();

    /** The time spent asleep in the poll phase. */
    long idleNanos();

    /** The time spent awake. */
    long activeNanos();

    /**
     * How long after the deadline of the most recent timer the timers phase that ran it began. Of timers of one delay
     * that fire together, the oldest counts.
     */
    long timerLatenessNanos();

    /** The greatest {@link #timerLatenessNanos()} so far. */
    long maxTimerLatenessNanos();

    /** How many tasks from other threads are waiting for a poll phase. */
    int inboxDepth();

    /** How many tasks and calls have been refused, because the inbox was full or the loop was closing or had ended. */
    long refusedTasks();

    /** How many failures have counted as uncaught exceptions, whether or not a handler on the builder took them. */
    long uncaughtErrors();

    /** How many pieces of offloaded work, file work and lookups are waiting for a thread. */
    int waitingOffloads();

    /**
     * Whether, at the watchdog's last look, the loop had been away from its poll phase for longer than its
     * {@linkplain LoopBuilder#stallThreshold stall threshold}.
     */
    boolean isStalled();
}
