package io.phaseloop.test;

import io.phaseloop.PhaseLoop;
import io.phaseloop.spi.TestPort;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Offloaded work that has not been let run yet, named by the call that started it. */
record HeldWork(String call, Runnable work) {
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "phaseloop-explorer-offload");
        thread.setDaemon(true);
        return thread;
    });

    /** Runs the work off the loop's thread, as it expects, while the loop waits. Its completion is then in the inbox. */
    void finish(Duration limit) {
        TestPort port = TestPort.of(PhaseLoop.current());
        Future<?> running = THREADS.submit(work);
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
