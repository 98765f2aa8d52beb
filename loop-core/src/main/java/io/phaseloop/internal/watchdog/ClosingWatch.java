package io.phaseloop.internal.watchdog;

import io.phaseloop.internal.Nanos;
import io.phaseloop.internal.closing.Closing;
import io.phaseloop.internal.closing.Ending;
import io.phaseloop.internal.run.CloseNotices;
import io.phaseloop.internal.thread.LoopState;

/** Holds a closing loop to its two deadlines, and clears away the waits that have been collected. */
public final class ClosingWatch implements Inspection {
    private final LoopState state;
    private final Closing closing;
    private final Ending ending;
    private final CloseNotices notices;
    private volatile boolean cutIsDue;

    public ClosingWatch(LoopState state, Closing closing, Ending ending, CloseNotices notices) {
        this.state = state;
        this.closing = closing;
        this.ending = ending;
        this.notices = notices;
    }

    @Override
    public long napNanos() {
        long next = cutIsDue ? state.abortDeadlineNanos() : state.cutDeadlineNanos();
        // Never longer than the first stage, so a shutdown is seen before its first deadline.
        return Math.min(ending.mayBeForced() ? next - Nanos.now() : Nanos.NEVER, state.finishingNanos());
    }

    @Override
    public void inspect(long nowNanos) {
        notices.forgetCollected();
        if (nowNanos >= state.cutDeadlineNanos()) {
            cutIsDue = true;
            closing.cutOverdue();
        }
        if (nowNanos >= state.abortDeadlineNanos() && ending.mayBeForced()) {
            // Waiters' callbacks run on the thread that fails them, which must not be the one that all loops share.
            Thread closer = new Thread(ending::force, "phaseloop-closer");
            // The JVM must not exit between the loop's end and the warning of what was dropped.
            closer.setDaemon(false);
            closer.start();
        }
    }
}
