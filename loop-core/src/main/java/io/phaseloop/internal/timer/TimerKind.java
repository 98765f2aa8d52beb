package io.phaseloop.internal.timer;

/** Whether a timer repeats, and what closing does with it. */
public enum TimerKind {
    /** Cancelled at the cut. */
    TIMEOUT,
    /** Cancelled at the cut. */
    INTERVAL,
    /** A timeout that asked for no delay. It is a queued callback, so it runs. */
    UNDELAYED,
    /** A scheduler's one-shot delay. The cut waits for it, if it was pending when closing began and is due in time. */
    DELAY
}
