package io.phaseloop.internal.phase;

import io.phaseloop.internal.Nanos;
import io.phaseloop.internal.run.Activity;
import io.phaseloop.internal.run.Holds;
import io.phaseloop.internal.run.VirtualTime;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.timer.Timers;
import java.time.Duration;

/**
 * Jumps a virtual clock to the next alarm where a real loop would sleep, and pauses the loop where a driver's goal
 * says. Time stands still while offloaded work is out.
 */
public final class VirtualPace implements Pace {
    /** Where to pause. Asked each time the loop reaches the poll phase. The defaults never pause. */
    public interface Goal {
        /** Whether to pause at once, whatever is waiting. */
        default boolean isReached() {
            return false;
        }

        /** Whether to pause rather than run work that is ready, or else sleep until {@code wakeNanos}. */
        default boolean pausesBefore(boolean ready, long wakeNanos) {
            return false;
        }

        /** Whether the passing of time alone will bring the loop to this goal. */
        default boolean isDeadline() {
            return false;
        }

        /** Called when no timer is set and no work is ready, so that only another thread or a socket can bring any. */
        default void awaitOutside(VirtualPace pace) {
            pace.awaitArrival(Nanos.NEVER);
        }
    }

    private final LoopState state;
    private final VirtualTime clock;
    private final Liveness liveness;
    private final Arrivals arrivals;
    private final Timers timers;
    private final Holds holds;
    private final Activity activity;
    private final Inventory inventory;
    private final Duration realTimeLimit;
    private Goal goal = new Goal() {};
    private String method = "run";

    private long iterationLimit = Long.MAX_VALUE;
    private long iterationsWithoutProgress;
    private long lastPollNanos;

    public VirtualPace(
            LoopState state,
            VirtualTime clock,
            Liveness liveness,
            Arrivals arrivals,
            Timers timers,
            Holds holds,
            Activity activity,
            Inventory inventory,
            Duration realTimeLimit) {
        this.state = state;
        this.clock = clock;
        this.liveness = liveness;
        this.arrivals = arrivals;
        this.timers = timers;
        this.holds = holds;
        this.activity = activity;
        this.inventory = inventory;
        this.realTimeLimit = realTimeLimit;
    }

    public void aimFor(String nextMethod, Goal next) {
        method = nextMethod;
        goal = next;
        iterationsWithoutProgress = 0;
    }

    public void limitIterations(long limit) {
        iterationLimit = limit;
    }

    @Override
    public boolean await(boolean resumed) {
        boolean reached = goal.isReached();
        arrivals.selectNow();
        long wake = timers.wakeNanos();
        boolean mayLeaveWorkOut = holds.hasOffloads() && offloadsOutlastPoll(reached, resumed, wake);
        if (reached) {
            return false;
        }
        boolean ready = isReady();
        if (!ready && wake > clock.nanoTime() && holds.hasOffloads() && !mayLeaveWorkOut) {
            awaitWithinLimit("offloaded work, for which virtual time stands still");
            ready = true;
        }
        if (goal.pausesBefore(ready, wake)) {
            return false;
        }
        countIteration();
        if (!ready && wake == Nanos.NEVER) {
            goal.awaitOutside(this);
        } else if (!ready) {
            sleepUntil(wake);
        }
        return true;
    }

    private boolean isReady() {
        return liveness.mustNotSleep() || arrivals.exist();
    }

    private boolean offloadsOutlastPoll(boolean pausing, boolean resumed, long wake) {
        if (pausing || isReady() || wake <= clock.nanoTime()) {
            // What the code between two advances has started cannot complete in that same poll phase.
            return resumed || clock.stalls().outlastsPoll(0);
        }
        boolean wakes = wake != Nanos.NEVER && !goal.pausesBefore(false, wake);
        return clock.stalls().outlastsPoll(wakes ? wake - clock.nanoTime() : Nanos.NEVER);
    }

    private void countIteration() {
        if (goal.isDeadline() && clock.nanoTime() > lastPollNanos) {
            iterationsWithoutProgress = 0;
        }
        lastPollNanos = clock.nanoTime();
        if (++iterationsWithoutProgress > iterationLimit) {
            fail(
                    "is still busy after " + iterationLimit + " iterations of " + method + "(), at "
                            + Nanos.floorMillis(clock.nanoTime()) + " ms of virtual time",
                    "End the interval or chain of callbacks that keeps it going, or raise the limit.");
        }
    }

    /** Whether a ref'd timer is waiting. */
    public boolean hasReferencedTimers() {
        return timers.keepsLoopAlive();
    }

    public void sleepUntil(long nanos) {
        activity.sleepBegan(clock.nanoTime());
        clock.advanceTo(nanos);
        activity.sleepEnded(clock.nanoTime());
    }

    /** Waits in real time for something to arrive, and aborts the loop if nothing does. */
    public void awaitWithinLimit(String awaited) {
        if (!awaitArrival(Nanos.of(realTimeLimit))) {
            fail(
                    "waited " + realTimeLimit.toMillis() + " ms of real time for " + awaited,
                    "Let that work finish, or raise the real-time limit.");
        }
    }

    private void fail(String problem, String remedy) {
        state.abort(new IllegalStateException(state + " " + problem + ". " + inventory.describeActive() + remedy));
        arrivals.checkpoint();
    }

    private boolean awaitArrival(long limitNanos) {
        long start = System.nanoTime();
        activity.sleepBegan(clock.nanoTime());
        for (long left = limitNanos; left > 0 && !arrivals.exist(); ) {
            arrivals.sleep(left);
            left = limitNanos == Nanos.NEVER ? left : limitNanos - (System.nanoTime() - start);
        }
        activity.sleepEnded(clock.nanoTime());
        return arrivals.exist();
    }
}
