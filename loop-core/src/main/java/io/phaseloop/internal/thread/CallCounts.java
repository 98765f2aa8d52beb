package io.phaseloop.internal.thread;

import java.util.concurrent.atomic.AtomicLongArray;

/** How many calls have been accepted, have reached the loop, and have ended. Any thread, unless noted. */
public final class CallCounts {
    // Each step has a count that any thread adds to, and a cache line further on one that only the loop does.
    private static final int ACCEPTED = 8;
    private static final int ARRIVED = 9;
    private static final int ENDED = 10;
    private static final int ON_LOOP = 16;
    private static final int LENGTH = 35;

    private final AtomicLongArray counts = new AtomicLongArray(LENGTH);

    public void accepted() {
        counts.incrementAndGet(ACCEPTED);
    }

    /** Loop thread only. */
    public void arrived() {
        addOnLoop(ARRIVED);
    }

    /** For a call that has been counted, and will not pass through the inbox. */
    public void notArriving() {
        counts.incrementAndGet(ARRIVED);
    }

    /** Loop thread only. */
    public void endedOnLoop() {
        addOnLoop(ENDED);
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

    /** A thread that sees this late counts too many, and so admits a task that then runs. */
    private void addOnLoop(int step) {
        counts.setOpaque(step + ON_LOOP, counts.getPlain(step + ON_LOOP) + 1);
    }

    /** In this order, so that a race can only make it too many. */
    private long behind(int step) {
        long done = counts.get(step) + counts.get(step + ON_LOOP);
        return counts.get(ACCEPTED) - done;
    }
}
