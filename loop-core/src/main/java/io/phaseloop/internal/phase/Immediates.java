package io.phaseloop.internal.phase;

import io.phaseloop.ActiveResource;
import io.phaseloop.ImmediateHandle;
import io.phaseloop.Phase;
import io.phaseloop.internal.TaskRing;
import io.phaseloop.internal.run.Binder;
import io.phaseloop.internal.run.CallbackRunner;
import io.phaseloop.internal.thread.LoopThread;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The check phase. It runs only what was queued before it began, so a chain of immediates cannot starve timers or I/O.
 *
 * <p>Loop thread only.
 */
public final class Immediates {
    private final LoopThread thread;
    private final CallbackRunner runner;
    private final TaskRing queue = new TaskRing();

    /** How many of the queued are unref'd or cancelled. Counting these lets a plain task be queued with no handle. */
    private int unreferencedCount;

    public Immediates(LoopThread thread, CallbackRunner runner) {
        this.thread = thread;
        this.runner = runner;
    }

    boolean keepsLoopAlive() {
        return queue.size() > unreferencedCount;
    }

    int size() {
        return queue.size();
    }

    public void add(Runnable task) {
        queue.add(task);
    }

    public ImmediateHandle addWithHandle(Runnable callback) {
        Immediate immediate = new Immediate(callback);
        queue.add(immediate);
        return immediate;
    }

    public void run() {
        runner.runBatch(Phase.CHECK, queue, queue.size());
    }

    /** The callbacks that keep the loop alive. */
    List<ActiveResource> describe() {
        List<ActiveResource> resources = new ArrayList<>();
        for (Runnable task : queue.toList()) {
            if (!(task instanceof Immediate immediate)) {
                resources.add(new ActiveResource("immediate", Binder.siteOf(task)));
            } else if (immediate.referenced && immediate.callback != null) {
                resources.add(new ActiveResource("immediate", Binder.siteOf(immediate.callback)));
            }
        }
        return resources;
    }

    public void dropAll(Consumer<Runnable> dropped) {
        queue.takeAll(task -> {
            Runnable callback = task instanceof Immediate immediate ? immediate.callback : task;
            if (callback != null) {
                dropped.accept(callback);
            }
        });
    }

    private final class Immediate implements ImmediateHandle, Runnable {
        /** Null once run or cancelled. */
        private @Nullable Runnable callback;

        private boolean referenced = true;
        private volatile boolean cancelledElsewhere;

        private Immediate(Runnable callback) {
            this.callback = callback;
        }

        @Override
        public void run() {
            Runnable due = callback;
            if (!referenced) {
                unreferencedCount--;
            }
            referenced = false;
            callback = null;
            if (due != null && !cancelledElsewhere) {
                due.run();
            }
        }

        @Override
        public void cancel() {
            if (thread.inLoop()) {
                setReferenced(false);
                callback = null;
            } else {
                cancelledElsewhere = true;
                thread.deliver(this::cancel);
            }
        }

        @Override
        public ImmediateHandle ref() {
            thread.check("ref");
            setReferenced(true);
            return this;
        }

        @Override
        public ImmediateHandle unref() {
            thread.check("unref");
            setReferenced(false);
            return this;
        }

        @Override
        public boolean hasRef() {
            thread.check("hasRef");
            return referenced;
        }

        private void setReferenced(boolean wanted) {
            if (callback != null && referenced != wanted) {
                unreferencedCount += wanted ? -1 : 1;
                referenced = wanted;
            }
        }
    }
}
