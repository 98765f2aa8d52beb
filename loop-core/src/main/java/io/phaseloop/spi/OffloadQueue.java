package io.phaseloop.spi;

import io.phaseloop.AsyncLocal;
import io.phaseloop.LoopClosedException;
import io.phaseloop.Registration;
import io.phaseloop.Settled;
import io.phaseloop.internal.Log;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of the phase for an {@linkplain Worker#offloading offloading} worker: each task that is due becomes
 * one offload. A scheduler's own tasks run side by side, and those of a child one at a time. Loop thread only, unless
 * noted.
 */
final class OffloadQueue {
    private static final ThreadLocal<@Nullable Run> CURRENT = new ThreadLocal<>();

    private final Worker worker;
    private final @Nullable OffloadQueue parent;
    private final Queue<Task> waiting = new ArrayDeque<>(1);
    private final Map<Task, Run> running = new HashMap<>();
    private boolean warnedOfSkipping;

    OffloadQueue(Worker worker, @Nullable OffloadQueue parent) {
        this.worker = worker;
        this.parent = parent;
    }

    /** Any thread, after a cancellation. Operators cancel their own task and carry on, and must not be interrupted. */
    static void exemptCurrentRun() {
        Run run = CURRENT.get();
        if (run != null && run.task.isOver()) {
            run.exempt = true;
        }
    }

    void add(Task task) {
        waiting.add(task);
        startWhatMay();
    }

    /** Interrupts the task, unless others must wait for it to return, or it is being left to finish. */
    void cancel(Task task) {
        Run run = running.get(task);
        if (run != null && !run.exempt && (worker.isDisposed() || (parent == null && !worker.isDraining()))) {
            run.job.close();
            if (run.claim()) {
                run.finish(false);
            }
        }
    }

    private void startWhatMay() {
        while (!waiting.isEmpty() && (parent == null || running.isEmpty())) {
            Task task = waiting.remove();
            Runnable body = task.wrapped();
            if (body != null && !task.isOver()) {
                Run run = new Run(task, body);
                running.put(task, run);
                // Like all scheduler tasks, it sees no values.
                AsyncLocal.Snapshot.EMPTY.run(run::start);
            } else {
                task.offloadReturned(worker, false);
            }
        }
    }

    private void warnOfSkipping() {
        if (parent != null) {
            parent.warnOfSkipping();
        } else if (!warnedOfSkipping) {
            warnedOfSkipping = true;
            Log.warn("shutdownNow() skipped tasks of the " + worker + " that had no thread yet. Operators that were"
                    + " waiting on them hear nothing: dispose their subscriptions first, or use shutdown().");
        }
    }

    private final class Run {
        private final Task task;
        private final Runnable body;
        private final AtomicBoolean claimed = new AtomicBoolean();
        private Registration job = () -> {};
        private volatile boolean exempt;

        Run(Task task, Runnable body) {
            this.task = task;
            this.body = body;
        }

        void start() {
            job = worker.group.port.<Boolean>offload(
                    "offloaded scheduler task", Admission.ALWAYS, this::work, this::ended);
        }

        /** Returns true to one caller: the pool's thread, which runs the task, or the loop's, which skips it. */
        boolean claim() {
            return !claimed.getAndSet(true);
        }

        /** On the pool's thread. It reports for itself, since a job that has been interrupted does not. */
        private boolean work() {
            boolean begins = claim();
            if (begins) {
                boolean goesOn = false;
                CURRENT.set(this);
                try {
                    goesOn = !task.isOver() && task.runGuarded(body);
                } finally {
                    CURRENT.remove();
                    boolean outcome = goesOn;
                    worker.group.port.deliver(() -> finish(outcome));
                }
            }
            return begins;
        }

        private void ended(Settled<Boolean> outcome) {
            if (!(outcome instanceof Settled.Rejected<Boolean> rejected)) {
                return;
            }
            boolean wasCutShort = rejected.reason() instanceof LoopClosedException;
            if (claim()) {
                skip(wasCutShort, rejected.reason());
            } else if (!wasCutShort) {
                worker.group.port.reportUncaught(rejected.reason());
            }
        }

        private void skip(boolean wasCutShort, Throwable reason) {
            boolean wanted = !task.isOver();
            finish(false);
            if (wanted && wasCutShort) {
                warnOfSkipping();
            } else if (wanted) {
                task.onFailure(reason);
            }
        }

        void finish(boolean goesOn) {
            running.remove(task);
            task.offloadReturned(worker, goesOn);
            startWhatMay();
        }
    }
}
