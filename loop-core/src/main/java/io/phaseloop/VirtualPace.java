package io.phaseloop;

import io.phaseloop.internal.Nanos;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Jumps a virtual clock to the next alarm where a real loop would sleep, and pauses the loop where a driver's goal
 * says. Time stands still while offloaded work is out.
 */
final class VirtualPace implements Pace {
    /** Where to pause. Asked each time the loop reaches the poll phase. The defaults never pause. */
    interface Goal {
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

    private static final int MOST_NAMED = 20;

    private final Engine engine;
    private final VirtualClock clock;
    private final Duration realTimeLimit;
    private Goal goal = new Goal() {};
    private String method = "run";

    private long iterationLimit = Long.MAX_VALUE;
    private long iterationsWithoutProgress;
    private long lastPollNanos;

    VirtualPace(Engine engine, VirtualClock clock, Duration realTimeLimit) {
        this.engine = engine;
        this.clock = clock;
        this.realTimeLimit = realTimeLimit;
    }

    void aimFor(String nextMethod, Goal next) {
        method = nextMethod;
        goal = next;
        iterationsWithoutProgress = 0;
    }

    void limitIterations(long limit) {
        iterationLimit = limit;
    }

    @Override
    public boolean await() {
        boolean reached = goal.isReached();
        engine.channels.selectNow();
        long wake = engine.timers.wakeNanos();
        boolean mayLeaveWorkOut = engine.holds.hasOffloads() && offloadsOutlastPoll(reached, wake);
        if (reached) {
            return false;
        }
        boolean ready = isReady();
        if (!ready && wake > clock.nanoTime() && engine.holds.hasOffloads() && !mayLeaveWorkOut) {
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
        return engine.mustNotSleep() || engine.poll.hasArrivals();
    }

    private boolean offloadsOutlastPoll(boolean pausing, long wake) {
        if (pausing || isReady() || wake <= clock.nanoTime()) {
            // What the code between two advances has started cannot complete in that same poll phase.
            return engine.poll.isPaused() || clock.stalls.outlastsPoll(0);
        }
        boolean wakes = wake != Nanos.NEVER && !goal.pausesBefore(false, wake);
        return clock.stalls.outlastsPoll(wakes ? wake - clock.nanoTime() : Nanos.NEVER);
    }

    private void countIteration() {
        if (goal.isDeadline() && clock.nanoTime() > lastPollNanos) {
            iterationsWithoutProgress = 0;
        }
        lastPollNanos = clock.nanoTime();
        if (++iterationsWithoutProgress > iterationLimit) {
            fail(
                    "is still busy after " + iterationLimit + " iterations of " + method + "(), at "
                            + clock.currentTimeMillis() + " ms of virtual time",
                    "End the interval or chain of callbacks that keeps it going, or raise the limit.");
        }
    }

    void sleepUntil(long nanos) {
        engine.metrics.sleepBegan(clock.nanoTime());
        clock.advanceTo(nanos);
        engine.metrics.sleepEnded(clock.nanoTime());
    }

    /** Waits in real time for something to arrive, and aborts the loop if nothing does. */
    void awaitWithinLimit(String awaited) {
        if (!awaitArrival(Nanos.of(realTimeLimit))) {
            fail(
                    "waited " + realTimeLimit.toMillis() + " ms of real time for " + awaited,
                    "Let that work finish, or raise the real-time limit.");
        }
    }

    private void fail(String problem, String remedy) {
        List<ActiveResource> resources = engine.activeResources();
        String open = resources.stream().limit(MOST_NAMED).map(Object::toString).collect(Collectors.joining("; "));
        String more = resources.size() > MOST_NAMED ? "; and " + (resources.size() - MOST_NAMED) + " more" : "";
        engine.lifecycle.abort(new IllegalStateException(engine.loop + " " + problem + ". "
                + (open.isEmpty() ? "" : "Kept alive by: " + open + more + ". ") + remedy));
        engine.runner.checkpoint();
    }

    private boolean awaitArrival(long limitNanos) {
        long start = System.nanoTime();
        engine.metrics.sleepBegan(clock.nanoTime());
        for (long left = limitNanos; left > 0 && !engine.poll.hasArrivals(); ) {
            engine.poll.sleep(left);
            left = limitNanos == Nanos.NEVER ? left : limitNanos - (System.nanoTime() - start);
        }
        engine.metrics.sleepEnded(clock.nanoTime());
        return engine.poll.hasArrivals();
    }
}
