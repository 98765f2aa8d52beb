package io.phaseloop.internal.closing;

import io.phaseloop.LoopClosedException;
import io.phaseloop.Phase;
import io.phaseloop.internal.Log;
import io.phaseloop.internal.Nanos;
import io.phaseloop.internal.bridge.Offloads;
import io.phaseloop.internal.phase.Inventory;
import io.phaseloop.internal.phase.Liveness;
import io.phaseloop.internal.run.Binder;
import io.phaseloop.internal.run.CallbackRunner;
import io.phaseloop.internal.run.CloseNotices;
import io.phaseloop.internal.run.Time;
import io.phaseloop.internal.run.VirtualTime;
import io.phaseloop.internal.thread.ArrivingDelays;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.thread.LoopThread;
import io.phaseloop.internal.timer.Timers;
import io.phaseloop.spi.Droppable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * The two stages of closing. In the first the loop runs as usual, for as long as {@link Liveness} finds something to
 * finish. Then comes the cut, and the {@link Waiters} are released. Loop thread only, unless noted.
 */
public final class Closing {
    private final LoopThread thread;
    private final LoopState state;
    private final CallbackRunner runner;
    private final Time time;
    private final Timers timers;
    private final ArrivingDelays arrivingDelays;
    private final Liveness liveness;
    private final Inventory inventory;
    private final Offloads offloads;
    private final CloseNotices notices;
    private final Waiters waiters;

    private final AtomicBoolean overdue = new AtomicBoolean();
    private boolean interrupted;
    private int unnotifiedDelays;

    /** Logged at the end: a logger that has yet to start could use up the time that is left for cleaning up. */
    private @Nullable String lateCutWarning;

    public Closing(
            LoopThread thread,
            LoopState state,
            CallbackRunner runner,
            Time time,
            Timers timers,
            ArrivingDelays arrivingDelays,
            Liveness liveness,
            Inventory inventory,
            Offloads offloads,
            CloseNotices notices) {
        this.thread = thread;
        this.state = state;
        this.runner = runner;
        this.time = time;
        this.timers = timers;
        this.arrivingDelays = arrivingDelays;
        this.liveness = liveness;
        this.inventory = inventory;
        this.offloads = offloads;
        this.notices = notices;
        this.waiters = new Waiters(state, runner, liveness, notices);
    }

    /** Any thread. */
    public void shutdown() {
        if (state.shutDown()) {
            takeUp(this::beginFinishing);
        }
    }

    /** Any thread. */
    public void shutdownNow() {
        boolean first = state.skipFirstStage();
        state.shutDown();
        if (first) {
            takeUp(this::cutAndInterrupt);
            state.runBetweenCallbacks(new EndlessDrainGuard());
        }
    }

    /** Behind the accepted tasks, so that closing reaches whatever they start. With none, straight after the callback. */
    private void takeUp(Runnable step) {
        if (thread.inLoop() && !thread.hasPosted() && runner.phase() != Phase.PREPARE) {
            runner.ticks.add(step);
        } else {
            thread.deliver(step);
        }
    }

    /** Any thread. The first stage has used up its time. */
    public void cutOverdue() {
        if (!state.isCut() && !overdue.getAndSet(true)) {
            state.runBetweenCallbacks(this::interjectLateCut);
            thread.deliver(this::cutLate);
        }
    }

    /** The loop has nothing left to run: cuts if it is closing, and releases the waiters. */
    public void windDown() {
        if (state.isClosing() && !state.isCut() && !liveness.isAlive()) {
            runner.run(this::cut);
        }
        waiters.releaseWhileIdle();
    }

    /** Once the loop has ended. */
    public void logLosses() {
        if (lateCutWarning != null) {
            Log.warn(lateCutWarning);
        }
        if (unnotifiedDelays > 0) {
            Log.warn("Closing " + state + " cancelled " + unnotifiedDelays
                    + " delayed or periodic scheduler task(s). Operators that were waiting on them hear nothing:"
                    + " dispose their subscriptions before closing.");
        }
    }

    private void beginFinishing() {
        if (!state.isClosing()) {
            long cutNanos = time instanceof VirtualTime
                    ? Nanos.plus(time.nanoTime(), state.finishingNanos())
                    : state.cutDeadlineNanos();
            arrivingDelays.run();
            timers.awaitOnlyDelaysDueBy(cutNanos);
            liveness.expectCutAt(cutNanos);
            state.beginFinishing();
            notices.tellClosing();
        }
    }

    private void cut() {
        beginFinishing();
        if (!state.isCut()) {
            LoopClosedException why = state.closedException();
            state.cut(why);
            state.runBetweenCallbacks(waiters.releaseDespiteEndlessWork());
            timers.refuseDelays(this::dropDelayed);
            notices.tellCut(why);
        }
    }

    private void cutAndInterrupt() {
        cut();
        // Once only: what a finally block offloads afterwards is awaited.
        if (!interrupted) {
            interrupted = true;
            offloads.interruptAll(state.closedException());
        }
    }

    private void interjectLateCut() {
        state.runBetweenCallbacks(waiters.releaseDespiteEndlessWork());
        runner.interject(this::cutLate);
    }

    private void cutLate() {
        if (!state.isCut()) {
            lateCutWarning = "Closing " + state + " has used four fifths of its grace period of "
                    + state.gracePeriod().toMillis() + " ms, and has cut short what was left. It was held by "
                    + state.calls().outstanding() + " unfinished call(s), " + inventory.describeQueued() + ". "
                    + inventory.describeActive() + "End that work sooner, or raise closeGracePeriod().";
            cut();
        }
    }

    private void dropDelayed(Runnable callback) {
        if (Binder.unbound(callback) instanceof Droppable droppable) {
            runner.guard(() -> unnotifiedDelays += droppable.dropped() ? 0 : 1);
        }
    }

    /** Brings the cut into a drain that would never let the loop get to it. */
    private final class EndlessDrainGuard implements Runnable {
        private int drain = runner.drainCount();
        private int callbacks;

        @Override
        public void run() {
            if (state.isCut()) {
                state.runBetweenCallbacks(waiters.releaseDespiteEndlessWork());
            } else if (drain != runner.drainCount() || !runner.isDraining()) {
                drain = runner.drainCount();
                callbacks = 0;
            } else if (++callbacks == Waiters.MOST_CALLBACKS_WAITED) {
                runner.interject(Closing.this::cutAndInterrupt);
            }
        }
    }
}
