package io.phaseloop.internal.phase;

import io.phaseloop.internal.TaskRing;
import io.phaseloop.internal.run.CallbackRunner;
import io.phaseloop.internal.thread.LoopThread;
import java.util.function.Consumer;

/**
 * The tasks of a hosted I/O library, which end the poll phase that queued them. Waiting for the next would cost each
 * request another call of the selector. Loop thread only, except {@link #add}.
 */
public final class FollowUps {
    /** Bounds a chain of them, so that it cannot starve the other phases. */
    private static final int MOST_IN_A_ROW = 1024;

    private final LoopThread thread;
    private final CallbackRunner runner;
    private final TaskRing queue = new TaskRing();
    private boolean admitting;

    public FollowUps(LoopThread thread, CallbackRunner runner) {
        this.thread = thread;
        this.runner = runner;
    }

    /** Returns false once the loop has ended. */
    public boolean add(Runnable task) {
        if (thread.inLoop() && admitting) {
            queue.add(task);
            return true;
        }
        return thread.deliver(task);
    }

    void admit() {
        admitting = true;
    }

    void run() {
        for (int left = queue.size() + MOST_IN_A_ROW; !queue.isEmpty(); left--) {
            admitting = left > 0;
            runner.run(queue.take());
        }
        admitting = false;
    }

    void dropAll(Consumer<Runnable> dropped) {
        queue.takeAll(dropped);
    }
}
