package io.phaseloop;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The one daemon thread that looks in on every running loop. It ends soon after the last of them. */
final class Watchdog {
    static final long LONGEST_NAP_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    // Guarded by the class's lock.
    private static final Set<StallWatch> watches = new HashSet<>();
    private static @Nullable Thread thread;

    private Watchdog() {}

    static synchronized StallWatch watch(Engine engine, Duration threshold) {
        if (thread == null) {
            Thread started = new Thread(null, Watchdog::patrol, "phaseloop-watchdog", 0, false);
            started.setDaemon(true);
            started.start();
            thread = started;
        }
        StallWatch watch = new StallWatch(engine, threshold);
        watches.add(watch);
        if (watch.napNanos() < LONGEST_NAP_NANOS) {
            LockSupport.unpark(thread);
        }
        return watch;
    }

    static synchronized void unwatch(StallWatch watch) {
        watches.remove(watch);
    }

    private static void patrol() {
        // The first nap also lets short-lived loops, one after another, share a thread.
        for (long nap = LONGEST_NAP_NANOS; nap > 0; nap = inspectAll()) {
            Thread.interrupted();
            LockSupport.parkNanos(nap);
        }
    }

    /** Returns how long to nap, or 0 to end. */
    private static long inspectAll() {
        List<StallWatch> due;
        synchronized (Watchdog.class) {
            if (watches.isEmpty()) {
                thread = null;
                return 0;
            }
            due = List.copyOf(watches);
        }
        long nap = LONGEST_NAP_NANOS;
        for (StallWatch watch : due) {
            try {
                watch.inspect(System.nanoTime());
            } catch (Throwable failure) {
                // Not logged, since the logger is the likeliest to have thrown. The other loops stay watched.
                Thread self = Thread.currentThread();
                self.getUncaughtExceptionHandler().uncaughtException(self, failure);
            }
            nap = Math.min(nap, watch.napNanos());
        }
        return nap;
    }
}
