package io.phaseloop.internal.thread;

import io.phaseloop.LoopClosedException;
import io.phaseloop.VirtualClock.Stalls;
import io.phaseloop.internal.TaskRing;
import io.phaseloop.spi.Admission;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The thread check, and the way to post to the poll phase. Any thread.
 *
 * <p>The loop's own completions are always older than any task in the inbox, so the two queues make one FIFO.
 */
public final class LoopThread {
    private final Thread thread;
    private final LoopState state;
    private final Inbox inbox;
    private final TaskRing completions;
    private final @Nullable Stalls stalls;
    private final AtomicLong refusals = new AtomicLong();
    private boolean ended;

    public LoopThread(Thread thread, LoopState state, Inbox inbox, TaskRing completions, @Nullable Stalls stalls) {
        this.stalls = stalls;
        this.thread = thread;
        this.state = state;
        this.inbox = inbox;
        this.completions = completions;
    }

    public Thread thread() {
        return thread;
    }

    public boolean inLoop() {
        return Thread.currentThread() == thread && !ended;
    }

    public void check(String method) {
        if (!inLoop()) {
            throw misuse(method);
        }
    }

    /** Loop thread only. From now on it is a thread like any other. */
    public void end() {
        ended = true;
    }

    /** Queues a task for the poll phase. Returns false if it is refused, which the loop's own never is. */
    public boolean offer(Runnable task, Admission admission) {
        if (stalls != null) {
            stalls.beforePosting();
        }
        if (!inLoop()) {
            return state.admits(admission) && inbox.enqueue(task);
        }
        if (inbox.isEmpty() || !inbox.isAccepting() || !inbox.enqueue(task)) {
            completions.add(task);
        }
        return true;
    }

    /** Queues a task that closing still admits. Returns false once the loop has ended. */
    public boolean deliver(Runnable task) {
        return offer(task, Admission.ALWAYS);
    }

    /** The way of all cancellation: at once on the loop, posted from elsewhere, nothing after the end. */
    public void runOrDeliver(Runnable action) {
        if (inLoop()) {
            action.run();
        } else {
            deliver(action);
        }
    }

    /** Loop thread only. Whether anything waits for the poll phase. */
    public boolean hasPosted() {
        return !completions.isEmpty() || !inbox.isEmpty();
    }

    /** How many tasks wait for the poll phase. Off the loop's thread, a glimpse. */
    public int postedCount() {
        return completions.size() + inbox.size();
    }

    /** Counts a task that has just been refused, and explains why it was. */
    public RejectedExecutionException refusal() {
        refusals.incrementAndGet();
        if (!state.isShutdown()) {
            return new RejectedExecutionException("The inbox of " + state + " is full, with " + inbox.size()
                    + " tasks waiting. Submit more slowly, find what blocks the loop, or raise inboxLimit().");
        }
        return new RejectedExecutionException(
                state + " is closing or has ended, and takes no more work. Submit before closing it, or hold a"
                        + " keepAlive() so that it does not run dry.",
                state.abortCause());
    }

    public long refusalCount() {
        return refusals.get();
    }

    private IllegalStateException misuse(String method) {
        if (!inbox.isAccepting()) {
            return new LoopClosedException(
                    state.name(),
                    method + "() was called after " + state + " ended. Use a new loop, or hold a keepAlive() on it"
                            + " for as long as it is needed.",
                    state.abortCause());
        }
        return new IllegalStateException(method + "() was called on thread \""
                + Thread.currentThread().getName() + "\", but " + state + " runs on \"" + thread.getName()
                + "\". From another thread, use execute(), submit() or schedulers().");
    }

    /** The loop, as messages name it. */
    @Override
    public String toString() {
        return state.toString();
    }
}
