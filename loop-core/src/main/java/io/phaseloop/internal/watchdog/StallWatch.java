package io.phaseloop.internal.watchdog;

import io.phaseloop.Phase;
import io.phaseloop.internal.Log;
import io.phaseloop.internal.Nanos;
import io.phaseloop.internal.run.Activity;
import io.phaseloop.internal.run.Binder;
import io.phaseloop.internal.run.CallbackRunner;
import io.phaseloop.internal.run.StackProbe;
import io.phaseloop.internal.thread.LoopThread;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What the watchdog remembers of one loop between looks. The loop does no more for it than count, and a count that
 * stands still tells what the loop is stuck in: an iteration, a drain or a callback.
 *
 * <p>Watchdog thread only, except where a member says otherwise.
 */
public final class StallWatch implements Inspection {
    private static final int LOOKS_PER_THRESHOLD = 8;

    private final LoopThread thread;
    private final CallbackRunner runner;
    private final Activity activity;
    private final Binder binder;
    private final long thresholdNanos;

    private final Count iterations = new Count();
    private final Count drains = new Count();
    private final Count drainRounds = new Count();
    private final Count callbacks = new Count();

    private long lastLookNanos;
    private boolean warnedOfStall;
    private @Nullable StackProbe probe;

    public StallWatch(LoopThread thread, CallbackRunner runner, Activity activity, Binder binder, Duration threshold) {
        this.thread = thread;
        this.runner = runner;
        this.activity = activity;
        this.binder = binder;
        this.thresholdNanos = Nanos.of(threshold);
    }

    @Override
    public long napNanos() {
        return Math.max(Nanos.PER_MILLI, Math.min(thresholdNanos / LOOKS_PER_THRESHOLD, Watchdog.LONGEST_NAP_NANOS));
    }

    @Override
    public void inspect(long nowNanos) {
        // If the watchdog overslept, the whole JVM probably stood still, and that is no fault of the loop's.
        inspectProgress(Math.min(nowNanos - lastLookNanos, 2 * napNanos()));
        lastLookNanos = nowNanos;
    }

    private void inspectProgress(long elapsedNanos) {
        drains.see(runner.drainCount(), elapsedNanos);
        drainRounds.see(runner.drainRoundCount(), elapsedNanos);
        callbacks.see(runner.callbackCount(), elapsedNanos);
        if (activity.isAsleep()) {
            iterations.forget();
        } else {
            iterations.see(activity.iterations(), elapsedNanos);
        }
        activity.setStalled(iterations.stillNanos >= thresholdNanos);
        if (!activity.isStalled()) {
            warnedOfStall = false;
            probe = null;
        } else if (!warnedOfStall) {
            diagnose(runner.phase());
        }
    }

    private void diagnose(Phase phase) {
        if (isStuckIn(callbacks)) {
            warn("one callback is blocking it, in the " + phase + " phase. Move blocking work to offload().", null);
        } else if (!isStuckIn(drains) || (phase != Phase.NEXT_TICK && phase != Phase.MICROTASK)) {
            warn("it is working through a long batch of callbacks. Move slow work to offload().", null);
        } else if (probe == null) {
            probe = new StackProbe();
            binder.insert(probe);
        } else if (probe.stack() != null || iterations.stillNanos - thresholdNanos >= thresholdNanos / 2) {
            warnOfChain(phase, probe.stack());
        }
    }

    private boolean isStuckIn(Count count) {
        return count.stillNanos >= thresholdNanos / 2;
    }

    private void warnOfChain(Phase phase, StackTraceElement @Nullable [] stack) {
        // A round of the drain ends only when a microtask has queued a nextTick.
        String queue = phase == Phase.NEXT_TICK ? "nextTick" : "microtask";
        warn(
                "a " + (isStuckIn(drainRounds) ? queue : "nextTick and microtask")
                        + " chain is starving timers and I/O. Continue the chain with setImmediate(), or on the check"
                        + " scheduler.",
                stack);
    }

    private void warn(String diagnosis, StackTraceElement @Nullable [] stack) {
        warnedOfStall = true;
        Log.warn(thread + " has not got back to its poll phase for "
                + TimeUnit.NANOSECONDS.toMillis(iterations.stillNanos) + " ms: " + diagnosis
                + Log.lines(stack == null ? thread.thread().getStackTrace() : stack));
    }

    /** One of the loop's counters, and for how long it has been seen to stand still. */
    private static final class Count {
        private static final long UNSEEN = Long.MIN_VALUE;

        private long value = UNSEEN;
        private long stillNanos;

        void see(long latest, long elapsedNanos) {
            stillNanos = latest == value ? stillNanos + elapsedNanos : 0;
            value = latest;
        }

        void forget() {
            value = UNSEEN;
            stillNanos = 0;
        }
    }
}
