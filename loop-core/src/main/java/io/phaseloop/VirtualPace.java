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

        /** Called when no timer is set and no work is ready, so that only another thread or a socket can bring any. */
        default void awaitOutside(VirtualPace pace) {
            pace.awaitArrival(Nanos.NEVER);
        }
    }

    private final Engine engine;
    private final VirtualClock clock;
    private final Duration realTimeLimit;
    private Goal goal = new Goal() {};

    VirtualPace(Engine engine, VirtualClock clock, Duration realTimeLimit) {
        this.engine = engine;
        this.clock = clock;
        this.realTimeLimit = realTimeLimit;
    }

    void aimFor(Goal next) {
        goal = next;
    }

    @Override
    public boolean await() {
        if (goal.isReached()) {
            return false;
        }
        engine.channels.selectNow();
        boolean ready = engine.mustNotSleep() || engine.poll.hasArrivals();
        long wake = engine.timers.wakeNanos();
        if (!ready && wake > clock.nanoTime() && engine.holds.hasOffloads()) {
            awaitWithinLimit("offloaded work, for which virtual time stands still");
            ready = true;
        }
        if (goal.pausesBefore(ready, wake)) {
            return false;
        }
        if (!ready && wake == Nanos.NEVER) {
            goal.awaitOutside(this);
        } else if (!ready) {
            sleepUntil(wake);
        }
        return true;
    }

    void sleepUntil(long nanos) {
        engine.metrics.sleepBegan(clock.nanoTime());
        clock.advanceTo(nanos);
        engine.metrics.sleepEnded(clock.nanoTime());
    }

    /** Waits in real time for something to arrive, and aborts the loop if nothing does. */
    void awaitWithinLimit(String awaited) {
        if (!awaitArrival(Nanos.of(realTimeLimit))) {
            List<ActiveResource> resources = engine.activeResources();
            String open = resources.isEmpty()
                    ? "nothing"
                    : resources.stream().map(Object::toString).collect(Collectors.joining("; "));
            engine.lifecycle.abort(new IllegalStateException(engine.loop + " waited " + realTimeLimit.toMillis()
                    + " ms of real time for " + awaited + ". Still open: " + open
                    + ". Let that work finish, or raise realTimeLimit()."));
            engine.runner.checkpoint();
        }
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
