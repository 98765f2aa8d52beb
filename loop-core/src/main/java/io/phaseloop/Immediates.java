package io.phaseloop;

import io.phaseloop.internal.TaskRing;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The check phase. It runs only what was queued before it began, so a chain of immediates cannot starve timers or I/O.
 *
 * <p>Loop thread only.
 */
final class Immediates {
    private final Engine engine;
    private final CallbackRunner runner;
    private final TaskRing queue = new TaskRing();

    /** How many of the queued are unref'd or cancelled. Counting these lets a plain task be queued with no handle. */
    private int unreferencedCount;

    Immediates(Engine engine, CallbackRunner runner) {
        this.engine = engine;
        this.runner = runner;
    }

    boolean keepsLoopAlive() {
        return queue.size() > unreferencedCount;
    }

    int size() {
        return queue.size();
    }

    void add(Runnable task) {
        queue.add(task);
    }

    ImmediateHandle addWithHandle(Runnable callback) {
        Immediate immediate = new Immediate(callback);
        queue.add(immediate);
        return immediate;
    }

    void run() {
        runner.runBatch(Phase.CHECK, queue, queue.size());
    }

    /** The callbacks that keep the loop alive. */
    List<Runnable> referenced() {
        List<Runnable> callbacks = new ArrayList<>();
        for (Runnable task : queue.toList()) {
            if (!(task instanceof Immediate immediate)) {
                callbacks.add(task);
            } else if (immediate.referenced && immediate.callback != null) {
                callbacks.add(immediate.callback);
            }
        }
        return callbacks;
    }

    void dropAll(Consumer<Runnable> dropped) {
        queue.takeAll(task -> {
            Runnable callback = task instanceof Immediate immediate ? immediate.callback : task;
            if (callback != null) {
                dropped.accept(callback);
            }
        });
    }

    final class Immediate implements ImmediateHandle, Runnable {
        /** Null once run or cancelled. */
        private @Nullable Runnable callback;

        private boolean referenced = true;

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
            if (due != null) {
                due.run();
            }
        }

        @Override
        public void cancel() {
            if (engine.inLoop()) {
                setReferenced(false);
                callback = null;
            } else {
                engine.deliver(this::cancel);
            }
        }

        @Override
        public ImmediateHandle ref() {
            engine.checkThread("ref");
            setReferenced(true);
            return this;
        }

        @Override
        public ImmediateHandle unref() {
            engine.checkThread("unref");
            setReferenced(false);
            return this;
        }

        @Override
        public boolean hasRef() {
            engine.checkThread("hasRef");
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
