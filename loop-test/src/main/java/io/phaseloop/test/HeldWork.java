package io.phaseloop.test;

import io.phaseloop.PhaseLoop;
import io.phaseloop.internal.Daemons;
import io.phaseloop.spi.TestPort;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Offloaded work that has not been let run yet, named by the call that started it. Loop thread only.
 *
 * <p>Work that has outlasted one timer is slow: in the plain course it goes on to outlast the others. Timers may never
 * end, so that stops at the last deadline that was set during its first few wakes.
 */
final class HeldWork {
    /** Enough for a chain of retries or the first beats of an interval. */
    private static final int WAKES_OF_ANY_TIMER = 8;

    private static final int MOST_WAKES = 1000;

    /** A loop that never sleeps may be spinning until this very work is done. */
    private static final int MOST_BUSY_POLLS = 100;

    private static final ExecutorService THREADS =
            Executors.newCachedThreadPool(task -> Daemons.newThread("phaseloop-explorer-offload", task));

    private final String call;
    private final Runnable work;
    private int wakes;
    private int busyPolls;
    private long horizonMillis;

    HeldWork(String call, Runnable work) {
        this.call = call;
        this.work = work;
    }

    boolean isCancelled() {
        return work instanceof Future<?> future && future.isCancelled();
    }

    boolean isSlow() {
        return wakes > 0 && busyPolls < MOST_BUSY_POLLS;
    }

    boolean mayOutlast(long wakeMillis) {
        return wakes < WAKES_OF_ANY_TIMER || (wakeMillis <= horizonMillis && wakes < MOST_WAKES);
    }

    void outlastsBusyPoll() {
        busyPolls++;
    }

    void outlastsSleep(long latestDeadlineMillis) {
        busyPolls = 0;
        if (wakes++ < WAKES_OF_ANY_TIMER) {
            horizonMillis = Math.max(horizonMillis, latestDeadlineMillis);
        }
    }

    /** Runs the work off the loop's thread, as it expects, while the loop waits. Its completion is then in the inbox. */
    void finish(Duration limit, Runnable onItsThread) {
        TestPort port = TestPort.of(PhaseLoop.current());
        Future<?> running = THREADS.submit(() -> {
            onItsThread.run();
            work.run();
        });
        try {
            running.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
            port.abort(new IllegalStateException("The explorer waited " + limit.toMillis() + " ms of real time for "
                    + call + ". It runs one piece of work at a time while the loop stands still, so work must not wait"
                    + " for the loop or for other work. If it is only slow, raise the real-time limit."));
        } catch (ExecutionException e) {
            port.abort(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            running.cancel(true);
        }
    }

    @Override
    public String toString() {
        return call;
    }
}
