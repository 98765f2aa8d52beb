package io.phaseloop.internal.watchdog;

import io.phaseloop.internal.Daemons;
import io.phaseloop.internal.Nanos;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The one daemon thread that looks in on every running loop. It ends soon after the last of them. */
public final class Watchdog {
    static final long LONGEST_NAP_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    // Guarded by the class's lock.
    private static final Set<List<Inspection>> watches = Collections.newSetFromMap(new IdentityHashMap<>());
    private static @Nullable Thread thread;

    private Watchdog() {}

    public static synchronized void watch(List<Inspection> inspections) {
        if (thread == null) {
            Thread started = Daemons.newThread("phaseloop-watchdog", Watchdog::inspectWhileAnyLoopRuns);
            started.start();
            thread = started;
        }
        watches.add(inspections);
        for (Inspection inspection : inspections) {
            if (inspection.napNanos() < LONGEST_NAP_NANOS) {
                LockSupport.unpark(thread);
            }
        }
    }

    public static synchronized void unwatch(List<Inspection> inspections) {
        watches.remove(inspections);
    }

    private static void inspectWhileAnyLoopRuns() {
        // The first nap also lets short-lived loops, one after another, share a thread.
        for (long nap = LONGEST_NAP_NANOS; nap > 0; nap = inspectAll()) {
            Thread.interrupted();
            LockSupport.parkNanos(nap);
        }
    }

    /** Returns how long to nap, or 0 to end. */
    private static long inspectAll() {
        List<Inspection> due;
        synchronized (Watchdog.class) {
            if (watches.isEmpty()) {
                thread = null;
                return 0;
            }
            due = watches.stream().flatMap(List::stream).toList();
        }
        long nap = LONGEST_NAP_NANOS;
        for (Inspection watch : due) {
            try {
                watch.inspect(Nanos.now());
            } catch (Throwable failure) {
                // Not logged, since the logger is the likeliest to have thrown. The other loops stay watched.
                Thread self = Thread.currentThread();
                self.getUncaughtExceptionHandler().uncaughtException(self, failure);
            }
            nap = Math.min(nap, watch.napNanos());
        }
        return Math.max(Nanos.PER_MILLI, nap);
    }
}
