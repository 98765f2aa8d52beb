package io.phaseloop.test;

import io.phaseloop.LoopClosedException;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Registration;
import io.phaseloop.spi.TestPort;
import io.phaseloop.test.internal.LastResort;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Collects the errors that nobody handled: the loop's own, and those that a library sends to its last-resort handler or
 * to the thread's and then carries on. The first aborts the loop, so that the advance throws it. Any thread may report.
 */
final class UncaughtErrors {
    private final Thread thread = Thread.currentThread();
    private final Thread.UncaughtExceptionHandler threadsOwn = thread.getUncaughtExceptionHandler();
    private final List<Throwable> received = new ArrayList<>();
    private Registration route = () -> {};
    private @Nullable PhaseLoop loop;
    private volatile @Nullable Throwable abortCause;

    void watch(PhaseLoop watched) {
        loop = watched;
        var unused = watched.terminated().whenComplete((nothing, cause) -> abortCause = cause);
        route = new LastResort().routeErrorsTo(watched);
        thread.setUncaughtExceptionHandler((failed, failure) -> report(LastResort.unwrap(failure)));
    }

    synchronized void report(Throwable failure) {
        if (loop != null && !(loop.isShutdown() && comesOfClosing(failure))) {
            received.add(failure);
            TestPort.of(loop).abort(failure);
        }
    }

    /** Puts the handlers back, and returns the errors that came too late to be the loop's outcome. */
    List<Throwable> stopWatching() {
        thread.setUncaughtExceptionHandler(threadsOwn);
        route.close();
        synchronized (this) {
            return received.stream()
                    .distinct()
                    .filter(failure -> !failure.equals(abortCause))
                    .toList();
        }
    }

    /** The end of a loop fails whatever still waits on it, which is an echo rather than a fault. */
    private static boolean comesOfClosing(Throwable failure) {
        return failure instanceof LoopClosedException || failure.getCause() instanceof LoopClosedException;
    }
}
