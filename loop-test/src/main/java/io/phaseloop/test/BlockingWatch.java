package io.phaseloop.test;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.internal.CallSites;
import io.phaseloop.internal.Daemons;
import io.phaseloop.spi.TestPort;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.opentest4j.AssertionFailedError;

/**
 * Notices when a test blocks its own thread, as {@code block()} does on a Mono that needs the loop. The loop cannot
 * notice that, because it is not running. After the real-time limit it logs the line, and then interrupts and fails the
 * test, unless that has not used its loop yet, as while a fixture starts a database. If the call ignores the
 * interrupt, as {@code join()} does, it ends the loop, which fails the futures that wait for it.
 *
 * <p>Made on the test's thread, which it samples from another.
 */
final class BlockingWatch {
    private static final int SAMPLES_PER_LIMIT = 5;
    private static final ScheduledThreadPoolExecutor SAMPLER =
            new ScheduledThreadPoolExecutor(1, task -> Daemons.newThread("phaseloop-blocking-watch", task));

    static {
        SAMPLER.setRemoveOnCancelPolicy(true);
    }

    private final Thread thread = Thread.currentThread();
    private final Duration limit;
    private final Watchers watchers;

    // Guarded by the lock.
    private @Nullable Future<?> sampling;
    private @Nullable StackTraceElement site;
    private long eventsAtSite;
    private long sinceNanos;
    private boolean parked;
    private boolean told;
    private boolean hasEndedLoop;
    private @Nullable AssertionFailedError failure;

    BlockingWatch(Duration limit, Watchers watchers) {
        this.watchers = watchers;
        this.limit = limit;
    }

    synchronized void start(PhaseLoop loop) {
        long period = Math.max(1, limit.toMillis() / SAMPLES_PER_LIMIT);
        sampling = SAMPLER.scheduleWithFixedDelay(() -> sample(loop), period, period, TimeUnit.MILLISECONDS);
    }

    /** Returns the failure for which it has interrupted the thread, if it has, and takes that interrupt back. */
    synchronized @Nullable AssertionFailedError stop() {
        if (sampling != null) {
            sampling.cancel(false);
            sampling = null;
        }
        return failure();
    }

    /** Like {@link #stop}, but goes on watching. It gives each failure once. */
    synchronized @Nullable AssertionFailedError failure() {
        AssertionFailedError found = failure;
        if (found != null) {
            failure = null;
            Thread.interrupted();
        }
        return found;
    }

    private synchronized void sample(PhaseLoop loop) {
        StackTraceElement now = sampling == null ? null : callInProgress();
        // A task from another thread is a use of the loop too, but more of them are no progress.
        long events = watchers.events() + Math.min(1, loop.metrics().inboxDepth());
        if (now == null || !now.equals(site) || events != eventsAtSite) {
            site = now;
            eventsAtSite = events;
            sinceNanos = System.nanoTime();
            parked = false;
            told = false;
            return;
        }
        parked |= thread.getState() != Thread.State.RUNNABLE;
        // A call that spins or reads a socket looks like one that is only loading classes, so a short limit is no
        // guide.
        long patience = parked ? limit.toMillis() : Math.max(limit.toMillis(), Limits.REAL_TIME_MILLIS);
        if (!told && System.nanoTime() - sinceNanos >= TimeUnit.MILLISECONDS.toNanos(patience)) {
            told = true;
            tell(loop, now, patience);
        } else if (told && failure != null && !hasEndedLoop) {
            hasEndedLoop = true;
            end(loop, now);
        }
    }

    /** Waiters' callbacks run on the thread that fails them, which must not be the one that all watches share. */
    private static void end(PhaseLoop loop, StackTraceElement blocked) {
        Throwable cause = new IllegalStateException(
                Sites.describe("The call", blocked) + " ignored an interrupt, so the kit ended " + loop + ".");
        Daemons.newThread(
                        "phaseloop-blocked-test-closer", () -> TestPort.of(loop).abortBlocked(cause))
                .start();
    }

    /** The user's line that is in a call to a library. Null if that is a wait of ours, which has its own limit. */
    private @Nullable StackTraceElement callInProgress() {
        StackTraceElement[] stack = thread.getStackTrace();
        for (int depth = 0; depth < stack.length; depth++) {
            try {
                Class<?> type = Class.forName(stack[depth].getClassName(), false, thread.getContextClassLoader());
                if (type == LoopDriver.class || type == RaceExplorer.class) {
                    return null;
                } else if (CallSites.isUserClass(type)) {
                    return depth == 0 ? null : stack[depth];
                }
            } catch (ClassNotFoundException generated) {
                // A lambda's or a proxy's frame has no line to name.
            }
        }
        return null;
    }

    private void tell(PhaseLoop loop, StackTraceElement blocked, long millis) {
        AssertionFailedError error = new AssertionFailedError(Sites.describe("The call", blocked)
                + " has blocked the thread of " + loop + " for " + millis + " ms of real time, and the loop cannot run"
                + " meanwhile. If it waits for the loop, use driver.await(), as with a Mono's toFuture(). If it is only"
                + " slow, raise the real-time limit.");
        error.setStackTrace(thread.getStackTrace());
        // Also for a call that nothing can free.
        System.getLogger("io.phaseloop").log(System.Logger.Level.WARNING, error.getMessage());
        if (eventsAtSite > 0) {
            failure = error;
            thread.interrupt();
        }
    }
}
