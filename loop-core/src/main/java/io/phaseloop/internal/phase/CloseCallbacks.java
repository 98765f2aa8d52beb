package io.phaseloop.internal.phase;

import io.phaseloop.Phase;
import io.phaseloop.internal.TaskRing;
import io.phaseloop.internal.run.CallbackRunner;
import java.util.function.Consumer;

/** The close phase. It runs what was queued when it began, newest first. */
public final class CloseCallbacks {
    private final TaskRing queue = new TaskRing();
    private final CallbackRunner runner;

    public CloseCallbacks(CallbackRunner runner) {
        this.runner = runner;
    }

    public void add(Runnable callback) {
        queue.add(callback);
    }

    int size() {
        return queue.size();
    }

    public void dropAll(Consumer<Runnable> dropped) {
        queue.takeAll(dropped);
    }

    public void run() {
        if (queue.size() > 1) {
            queue.reverse();
        }
        runner.runBatch(Phase.CLOSE, queue, queue.size());
    }
}
