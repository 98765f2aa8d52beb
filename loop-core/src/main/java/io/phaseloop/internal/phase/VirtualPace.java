package io.phaseloop.internal.phase;

import io.phaseloop.internal.Nanos;
import io.phaseloop.internal.run.Activity;
import io.phaseloop.internal.run.Holds;
import io.phaseloop.internal.run.VirtualTime;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.timer.Timers;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Jumps a virtual clock to the next alarm where a real loop would sleep, and pauses the loop where a driver's goal
 * says. Time stands still while offloaded work is out. On a clock that follows real time it sleeps instead.
 */
public final class VirtualPace implements Pace {
    /** Where to pause. Asked each time the loop reaches the poll phase. The defaults never pause. */
    public interface Goal {
        /** Whether to pause at once, whatever is waiting. */
        default boolean isReached() {
            return false;
        }

        /** Until when to sleep, given the timers' alarm. Never, to leave the clock alone. */
        default long wakeNanos(long alarmNanos) {
            return alarmNanos;
        }

        /** Whether to pause rather than run work that is ready, or else sleep until {@code wakeNanos}. */
        default boolean pausesBefore(boolean ready, long wakeNanos) {
            return false;
        }

        /** How much time the caller has asked to pass, or -1 if time alone will not bring the loop to this goal. */
        default long askedNanos() {
            return -1;
        }

        /** What a message says that the loop was waiting for. Null if it does not wait for other threads or sockets. */
        default @Nullable String awaited() {
            return "another thread or a socket";
        }
    }

    /** How soon a loop that sleeps in its selector sees a goal that another thread has reached without posting. */
    private static final long GOAL_CHECK_NANOS = Nanos.ofMillis(5);

    private static final int ITERATIONS_OF_WARNING = 100;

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
    private Runnable nearsLimit = () -> {};
    private long iterationsWithoutProgress;
    private long lastPollNanos;

    private long waitedNanos;
    private long startNanos;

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
        this.startNanos = clock.nanoTime();
    }

    public void aimFor(String nextMethod, Goal next) {
        method = nextMethod;
        goal = next;
        iterationsWithoutProgress = 0;
        waitedNanos = 0;
        startNanos = clock.nanoTime();
    }

    public void limitIterations(long limit, Runnable onNearingIt) {
        nearsLimit = onNearingIt;
        iterationLimit = limit;
    }

    @Override
    public boolean await(boolean resumed) {
        boolean reached = goal.isReached();
        arrivals.selectNow();
        long wake = goal.wakeNanos(timers.wakeNanos());
        boolean holdsTime =
                holds.hasOffloads() && !clock.followsRealTime() && !offloadsOutlastPoll(reached, resumed, wake);
        if (reached) {
            return false;
        }
        boolean ready = isReady();
        if (!ready && wake > clock.nanoTime() && holdsTime) {
            if (!awaitArrival(Nanos.of(realTimeLimit))) {
                failWaitingFor("offloaded work, for which virtual time stands still");
            }
            ready = true;
        }
        if (goal.pausesBefore(ready, wake)) {
            return false;
        }
        countIteration();
        return ready || sleep(wake);
    }

    /** Returns false if the goal was reached meanwhile, with nothing for the loop to do. */
    private boolean sleep(long wake) {
        if (wake != Nanos.NEVER && !clock.followsRealTime()) {
            jumpTo(wake);
            return true;
        }
        if (wake == Nanos.NEVER && goal.awaited() == null) {
            return true;
        }
        long start = System.nanoTime();
        while (clock.nanoTime() < wake && !awaitArrival(Math.min(wake - clock.nanoTime(), GOAL_CHECK_NANOS))) {
            if (goal.awaited() != null && goal.isReached()) {
                return false;
            }
            checkRealTimeLimit(waitedNanos + System.nanoTime() - start);
        }
        waitedNanos += System.nanoTime() - start;
        checkRealTimeLimit(waitedNanos);
        return true;
    }

    /** The limit is for the whole advance, or a trickle of arrivals would keep it waiting for ever. */
    private void checkRealTimeLimit(long waited) {
        long spent = clock.followsRealTime() ? clock.nanoTime() - startNanos - Math.max(0, goal.askedNanos()) : waited;
        if (spent > Nanos.of(realTimeLimit)) {
            failWaitingFor(Objects.requireNonNullElse(goal.awaited(), "the next timer"));
        }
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
        if (goal.askedNanos() >= 0 && clock.nanoTime() > lastPollNanos) {
            iterationsWithoutProgress = 0;
        }
        lastPollNanos = clock.nanoTime();
        if (clock.followsRealTime()) {
            checkRealTimeLimit(waitedNanos);
        }
        if (++iterationsWithoutProgress == iterationLimit - ITERATIONS_OF_WARNING) {
            nearsLimit.run();
        } else if (iterationsWithoutProgress > iterationLimit) {
            fail(
                    "is still busy after " + iterationLimit + " iterations of " + method + "(), at "
                            + Nanos.floorMillis(clock.nanoTime()) + " ms of virtual time",
                    "End the interval or chain of callbacks that keeps it going, or raise the limit.");
        }
    }

    /** Whether a ref'd timer or offloaded work is yet to come. */
    public boolean hasWorkAhead() {
        return holds.hasOffloads() || (timers.keepsLoopAlive() && timers.wakeNanos() != Nanos.NEVER);
    }

    /** Whether any timer is set, ref'd or not. */
    public boolean hasTimers() {
        return timers.exist();
    }

    public void jumpTo(long nanos) {
        if (nanos > clock.nanoTime()) {
            activity.sleepBegan(clock.nanoTime());
            clock.advanceTo(nanos);
            activity.sleepEnded(clock.nanoTime());
            clock.stalls().slept();
        }
    }

    private void failWaitingFor(String awaited) {
        fail(
                "waited " + realTimeLimit.toMillis() + " ms of real time for " + awaited,
                "Let that work finish, or raise the real-time limit.");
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
            left = limitNanos - (System.nanoTime() - start);
        }
        activity.sleepEnded(clock.nanoTime());
        return arrivals.exist();
    }
}
