package io.phaseloop.internal.phase;

import io.phaseloop.internal.Nanos;
import io.phaseloop.internal.run.Activity;
import io.phaseloop.internal.timer.Timers;
import java.time.Duration;

/** Waits on the system clock. */
public final class RealPace implements Pace {
    /** Less than it takes to wake a thread, so no task waits longer than it would for a sleeping loop. */
    private static final long BACKOFF_NANOS = 4000;

    private final Liveness liveness;
    private final Arrivals arrivals;
    private final Timers timers;
    private final Activity activity;
    private final long spinNanos;

    public RealPace(Liveness liveness, Arrivals arrivals, Timers timers, Activity activity, Duration spin) {
        this.liveness = liveness;
        this.arrivals = arrivals;
        this.timers = timers;
        this.activity = activity;
        this.spinNanos = Nanos.of(spin);
    }

    @Override
    public boolean await(boolean resumed) {
        arrivals.selectNow();
        if (liveness.mustNotSleep() || arrivals.exist()) {
            return true;
        }
        long wake = timers.wakeNanos();
        long now = Nanos.now();
        if (now >= wake) {
            return true;
        }
        activity.sleepBegan(now);
        long spinUntil = Math.min(wake, Nanos.plus(now, spinNanos));
        do {
            if (now < spinUntil) {
                arrivals.spinOnce();
            } else {
                arrivals.sleep(wake == Nanos.NEVER ? wake : wake - now);
            }
            now = Nanos.now();
        } while (now < wake && !arrivals.exist());
        activity.sleepEnded(now);
        return true;
    }

    /** Each look at the inbox takes its memory from the producer's core, which costs more than the tasks do. */
    @Override
    public void backOff() {
        long until = Nanos.now() + BACKOFF_NANOS;
        while (Nanos.now() < until) {
            Thread.onSpinWait();
        }
    }
}
