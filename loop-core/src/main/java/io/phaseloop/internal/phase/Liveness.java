package io.phaseloop.internal.phase;

import io.phaseloop.internal.run.CloseNotices;
import io.phaseloop.internal.run.Holds;
import io.phaseloop.internal.thread.CallCounts;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.thread.Mode;
import io.phaseloop.internal.timer.Timers;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;

/** Whether the loop has a reason to go on, before closing and in each of its stages. Loop thread only, unless noted. */
public final class Liveness {
    private final Mode mode;
    private final LoopState state;
    private final Queues queues;
    private final Timers timers;
    private final Holds holds;
    private final Channels channels;
    private final CloseNotices notices;
    private final List<BooleanSupplier> workElsewhere = new CopyOnWriteArrayList<>();

    /** When closing must cut, on the loop's clock. */
    private long cutNanos;

    /** Whether the loop has had its beforeExit and found no more work. A driven loop carries on in this state. */
    private boolean dry;

    public Liveness(
            Mode mode,
            LoopState state,
            Queues queues,
            Timers timers,
            Holds holds,
            Channels channels,
            CloseNotices notices) {
        this.mode = mode;
        this.state = state;
        this.queues = queues;
        this.timers = timers;
        this.holds = holds;
        this.channels = channels;
        this.notices = notices;
    }

    /** Any thread. */
    public void addWorkElsewhere(BooleanSupplier exists) {
        workElsewhere.add(exists);
    }

    public void expectCutAt(long nanos) {
        cutNanos = nanos;
    }

    /** A loop that is found alive is no longer dry. */
    public boolean isAlive() {
        boolean alive = queues.hasWork() || (state.isClosing() ? isAliveWhileClosing() : isKeptAlive());
        dry &= !alive;
        return alive;
    }

    private boolean isKeptAlive() {
        return mode == Mode.STARTED || timers.keepsLoopAlive() || holds.exist();
    }

    private boolean isAliveWhileClosing() {
        return timers.pending().hasUndelayed() || (state.isCut() ? isWindingDown() : hasSomethingToFinish());
    }

    private boolean hasSomethingToFinish() {
        CallCounts calls = state.calls();
        return state.hasDelays() || calls.isOneArriving() || (calls.outstanding() > 0 && couldSettleACall());
    }

    private boolean couldSettleACall() {
        return holds.couldSettleACall()
                || channels.hasWatches()
                || timers.pending().hasReferencedDueBy(cutNanos)
                || workElsewhere.stream().anyMatch(BooleanSupplier::getAsBoolean);
    }

    /** The waiters come first: they fail at the cut, not once the slowest work is back. */
    private boolean isWindingDown() {
        return holds.awaitedCount() > 0 && !notices.hasUndrained();
    }

    public void markDry() {
        dry = true;
    }

    /** Whether the loop is between its beforeExit and any new work. Closing has its own steps to take even so. */
    public boolean isIdleAfterBeforeExit() {
        return dry && !state.isClosing();
    }

    public boolean mayEnd() {
        return dry && !outlivesRunningDry();
    }

    /** A loop that has just lost its last work hurries on to its exit. One that a driver keeps going may sleep. */
    public boolean mustNotSleep() {
        return isAlive() ? queues.hasWork() : !(dry && outlivesRunningDry());
    }

    private boolean outlivesRunningDry() {
        return mode == Mode.DRIVEN && !state.isClosing();
    }
}
