package io.phaseloop.netty;

import io.phaseloop.PhaseLoop;
import io.phaseloop.spi.IoPort;
import io.phaseloop.spi.SchedulerPort;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;

/**
 * Netty's tasks, in one order whichever threads they came from. Each is a callback of the poll phase.
 *
 * <p>The loop gets only a turn for each task, and any turn runs the oldest. So the tasks are still at hand when the loop
 * ends, and the buffers and promises that they hold can be let go by running them.
 */
final class TaskQueue {
    /** Closing a channel takes a few tasks in a row. Only one that queues itself for ever needs more. */
    private static final int LAST_ROUNDS = 16;

    private final PhaseLoop loop;
    private final SchedulerPort port;
    private final IoPort io;
    private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();
    private final Runnable turn = this::runOldest;
    private Runnable afterEach = () -> {};
    private volatile boolean closed;

    TaskQueue(PhaseLoop loop) {
        this.loop = loop;
        this.port = SchedulerPort.of(loop);
        this.io = IoPort.of(loop);
    }

    /** Any thread. */
    void add(Runnable task) {
        if (closed) {
            throw refusal();
        }
        waiting.add(task);
        // On the thread of a loop that has just ended, finish() is yet to run the task.
        if (!io.followUp(port.observe("Netty task", turn))
                && Thread.currentThread() != io.thread()
                && waiting.remove(task)) {
            throw refusal();
        }
    }

    private RejectedExecutionException refusal() {
        return new RejectedExecutionException(
                "Netty takes no more work on " + loop + ", because that loop has ended or its group was shut down.");
    }

    /** Any thread. */
    boolean isClosed() {
        return closed;
    }

    boolean isEmpty() {
        return waiting.isEmpty();
    }

    void afterEach(Runnable listener) {
        afterEach = listener;
    }

    private void runOldest() {
        Runnable task = waiting.poll();
        if (task != null) {
            try {
                task.run();
            } finally {
                afterEach.run();
            }
        }
    }

    /** Runs what is waiting and what that queues, and refuses the rest. */
    void finish() {
        for (int round = 0; round < LAST_ROUNDS && !isEmpty(); round++) {
            runWaiting();
        }
        closed = true;
        runWaiting();
    }

    private void runWaiting() {
        for (int left = waiting.size(); left > 0; left--) {
            try {
                runOldest();
            } catch (Throwable failure) {
                port.reportUncaught(failure);
            }
        }
    }

    /** Any thread. For when the loop's own is blocked: frees whoever waits for a task. */
    void abandon() {
        for (Runnable task : waiting) {
            if (task instanceof Future<?> future) {
                future.cancel(false);
            }
        }
    }
}
