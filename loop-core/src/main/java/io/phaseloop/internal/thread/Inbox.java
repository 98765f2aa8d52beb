package io.phaseloop.internal.thread;

import io.phaseloop.internal.Parker;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The one door through which other threads reach the loop. Any thread may offer; only the loop takes, sleeps and ends.
 *
 * <p>No wake-up is lost, because each side writes and then reads what the other writes. The loop names its parker, then
 * looks at the queue. A producer queues, then looks for a parker.
 */
public final class Inbox {
    private final ClosableQueue queue = new ClosableQueue();
    private final AtomicReference<@Nullable Parker> sleeper = new AtomicReference<>();
    private final long limit;

    private volatile boolean accepting = true;

    /** Below this many offers the limit cannot have been reached, so producers need not read the loop's count. */
    private volatile long roomUntil;

    public Inbox(long limit) {
        this.limit = limit;
    }

    /** Returns false if the loop has ended. Otherwise it will take the task before it does. */
    public boolean enqueue(Runnable task) {
        if (!queue.offer(task)) {
            // The loop is about to say so too, but the caller's explanation of the refusal cannot wait for that.
            accepting = false;
            return false;
        }
        wake();
        return true;
    }

    /** Whether the loop has neither ended nor been aborted. */
    public boolean isAccepting() {
        return accepting;
    }

    public boolean hasRoom() {
        long offered = queue.offersAtLeast();
        if (offered < roomUntil) {
            return true;
        }
        long until = queue.takes() + limit;
        roomUntil = until;
        return offered < until;
    }

    private void wake() {
        Parker parker = sleeper.get();
        if (parker != null && sleeper.compareAndSet(parker, null)) {
            parker.unpark();
        }
    }

    /** Sleeps for at most {@code nanos}, unless or until a task arrives or the loop is aborted. */
    public void sleep(Parker parker, long nanos) {
        sleeper.set(parker);
        if (isEmpty() && accepting) {
            parker.park(nanos);
        }
        sleeper.set(null);
    }

    /** Null only if the inbox is empty. */
    public @Nullable Runnable poll() {
        return queue.poll();
    }

    /** Shows each waiting task to {@code visitor}, once in its life, and puts the result in its place. */
    void lookAhead(UnaryOperator<Runnable> visitor) {
        queue.replaceUnseen(visitor);
    }

    /** Any thread. For when the loop will not come to take its tasks. */
    public void forEach(Consumer<Runnable> viewer) {
        queue.forEach(viewer);
    }

    /** Loop thread only. */
    public boolean isEmpty() {
        return queue.isEmpty();
    }

    /** Off the loop's thread, a glimpse. */
    public int size() {
        long taken = queue.takes();
        return (int) Math.max(0, queue.offers() - taken);
    }

    /** From now on, admits nothing. */
    public void beginAborting() {
        accepting = false;
        wake();
    }

    /** Ends for good, unless a task is waiting. */
    public boolean tryEnd() {
        boolean ended = queue.closeIfEmpty();
        if (ended) {
            accepting = false;
        }
        return ended;
    }
}
