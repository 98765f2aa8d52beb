package io.phaseloop.internal.closing;

import io.phaseloop.Phase;
import io.phaseloop.internal.Nanos;
import io.phaseloop.internal.phase.Liveness;
import io.phaseloop.internal.run.CallbackRunner;
import io.phaseloop.internal.run.CloseNotices;
import io.phaseloop.internal.thread.LoopState;

/**
 * Releases the waits that outlast the cut, or a loop that runs dry. They go one at a time, because the work that follows
 * from one may end the next: the failure of an {@code emitOn} can become a fallback for the one after it. Loop thread only.
 */
final class Waiters {
    /** How many callbacks may pass before work that does not end is no longer waited for. */
    static final int MOST_CALLBACKS_WAITED = 4096;

    private final LoopState state;
    private final CallbackRunner runner;
    private final Liveness liveness;
    private final CloseNotices notices;

    private int callbacksSinceRelease;

    /** Once half of the time that the cut left has passed, the rest go without waiting for one another. */
    private long releaseAllNanos = Nanos.NEVER;

    Waiters(LoopState state, CallbackRunner runner, Liveness liveness, CloseNotices notices) {
        this.state = state;
        this.runner = runner;
        this.liveness = liveness;
        this.notices = notices;
    }

    void releaseWhileIdle() {
        while (notices.hasUndrained() && !liveness.isAlive()) {
            runner.enter(Phase.MAIN);
            runner.run(this::releaseNext);
        }
    }

    /** What the loop runs between any two callbacks after the cut, since it may never be idle. */
    Runnable releaseDespiteEndlessWork() {
        long now = Nanos.now();
        releaseAllNanos = Math.min(releaseAllNanos, now + (state.abortDeadlineNanos() - now) / 2);
        return () -> {
            boolean due = ++callbacksSinceRelease > MOST_CALLBACKS_WAITED || Nanos.now() >= releaseAllNanos;
            if (due && state.isCut() && notices.hasUndrained()) {
                callbacksSinceRelease = 0;
                runner.interject(this::releaseNext);
            }
        };
    }

    private void releaseNext() {
        callbacksSinceRelease = 0;
        notices.tellNextDrained();
    }
}
