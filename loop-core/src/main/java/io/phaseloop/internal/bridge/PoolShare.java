package io.phaseloop.internal.bridge;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Runs tasks oldest first, on a limited number of threads that it borrows from a pool with no limit. Any thread. */
final class PoolShare implements Executor {
    private final Executor pool;
    private final int mostThreads;

    // Guarded by the lock.
    private final Queue<Runnable> waiting = new ArrayDeque<>(0);
    private int threads;

    PoolShare(Executor pool, int mostThreads) {
        this.pool = pool;
        this.mostThreads = mostThreads;
    }

    /** The task must not throw. */
    @Override
    public synchronized void execute(Runnable task) {
        if (threads < mostThreads) {
            pool.execute(() -> runFrom(task));
            threads++;
        } else {
            waiting.add(task);
        }
    }

    private void runFrom(Runnable first) {
        for (Runnable task = first; task != null; task = nextOrLeave()) {
            // The cancellation of one task must not interrupt the next.
            Thread.interrupted();
            task.run();
        }
    }

    private synchronized @Nullable Runnable nextOrLeave() {
        Runnable next = waiting.poll();
        if (next == null) {
            threads--;
        }
        return next;
    }
}
