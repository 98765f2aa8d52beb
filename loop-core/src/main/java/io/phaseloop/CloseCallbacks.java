package io.phaseloop;

import io.phaseloop.internal.TaskRing;

/** The close phase. It runs what was queued when it began, newest first. */
final class CloseCallbacks {
    final TaskRing queue = new TaskRing();
    private final CallbackRunner runner;

    CloseCallbacks(CallbackRunner runner) {
        this.runner = runner;
    }

    void run() {
        if (queue.size() > 1) {
            queue.reverse();
        }
        runner.runBatch(Phase.CLOSE, queue, queue.size());
    }
}
