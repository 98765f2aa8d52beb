package io.phaseloop.internal.thread;

import java.util.concurrent.atomic.AtomicLongArray;

/** How many calls have been accepted, have reached the loop, and have ended. Any thread. */
public final class CallCounts {
    // Callers write the first and the loop the others, so they lie a cache line apart.
    private static final int ACCEPTED = 8;
    private static final int ARRIVED = 24;
    private static final int ENDED = 25;
    private static final int LENGTH = 34;

    private final AtomicLongArray counts = new AtomicLongArray(LENGTH);

    public void accepted() {
        counts.incrementAndGet(ACCEPTED);
    }

    /** Also for one that never will, because it was refused or cancelled after it was counted. */
    public void arrived() {
        counts.incrementAndGet(ARRIVED);
    }

    void ended() {
        counts.incrementAndGet(ENDED);
    }

    public long outstanding() {
        return behind(ENDED);
    }

    /** Whether a call is between its caller's check of the loop's state and its turn in the poll phase. */
    public boolean isOneArriving() {
        return behind(ARRIVED) > 0;
    }

    /** In this order, so that a race can only make it too many. */
    private long behind(int step) {
        long done = counts.get(step);
        return counts.get(ACCEPTED) - done;
    }
}
