package io.phaseloop.internal.thread;

import io.phaseloop.internal.Parker;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jctools.queues.atomic.MpscUnboundedAtomicArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * The one door through which other threads reach the loop. Any thread may offer; only the loop takes, sleeps and ends.
 *
 * <p>It settles two races in the same way: each side writes, then reads what the other writes, so at least one of them
 * sees the other.
 *
 * <ul>
 *   <li><b>Sleep against wake-up.</b> The loop names its parker, then looks at the queue. A producer queues, then looks
 *       for a parker.
 *   <li><b>Offer against end.</b> The loop writes {@code ENDED}, then looks at the queue, and takes that back if there
 *       is a task. A producer queues, then reads the state. On {@code ENDED} it waits for the lock, and is refused
 *       exactly if its task is still in the queue.
 * </ul>
 */
public final class Inbox {
    private static final int CHUNK_SIZE = 1024;

    private enum State {
        OPEN,
        ABORTING,
        ENDED
    }

    private final ChunkCountingQueue queue = new ChunkCountingQueue();
    private final AtomicReference<@Nullable Parker> sleeper = new AtomicReference<>();
    private final long limit;

    /** Written under the lock. */
    private volatile State state = State.OPEN;

    /** Below this many offers the limit cannot have been reached, so producers need not read the loop's count. */
    private volatile long roomUntil;

    /** Offered too late, and not yet taken back by their producers. Guarded by the lock. */
    private final List<Runnable> stranded = new ArrayList<>();

    public Inbox(long limit) {
        this.limit = limit;
    }

    /** Returns false if the loop has ended. Otherwise it will take the task before it does. */
    public boolean enqueue(Runnable task) {
        int chunksBefore = queue.chunks;
        queue.offer(task);
        if (queue.chunks != chunksBefore) {
            // An offer that starts a new chunk is published by a release store, which the reads below could overtake.
            VarHandle.fullFence();
        }
        if (state == State.ENDED && takeBack(task)) {
            return false;
        }
        wake();
        return true;
    }

    /** Whether the loop has neither ended nor been aborted. */
    public boolean isAccepting() {
        return state == State.OPEN || isStillOpen();
    }

    /** {@link #tryEnd} may be about to take its write back. */
    private synchronized boolean isStillOpen() {
        return state == State.OPEN;
    }

    public boolean hasRoom() {
        long offered = queue.currentProducerIndex();
        if (offered < roomUntil) {
            return true;
        }
        long until = queue.currentConsumerIndex() + limit;
        roomUntil = until;
        return offered < until;
    }

    @SuppressWarnings("ReferenceEquality")
    private synchronized boolean takeBack(Runnable task) {
        if (state != State.ENDED) {
            return false;
        }
        for (Runnable late = queue.poll(); late != null; late = queue.poll()) {
            stranded.add(late);
        }
        for (int i = 0; i < stranded.size(); i++) {
            if (stranded.get(i) == task) {
                stranded.remove(i);
                return true;
            }
        }
        return false;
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
        if (queue.isEmpty() && state != State.ABORTING) {
            parker.park(nanos);
        }
        sleeper.set(null);
    }

    /** Null only if the inbox is empty. */
    public @Nullable Runnable poll() {
        return queue.poll();
    }

    public boolean isEmpty() {
        return queue.isEmpty();
    }

    public int size() {
        return queue.size();
    }

    /** From now on, admits nothing. */
    public void beginAborting() {
        synchronized (this) {
            if (state != State.ENDED) {
                state = State.ABORTING;
            }
        }
        wake();
    }

    /** Ends for good, unless a task is waiting. */
    public synchronized boolean tryEnd() {
        State before = state;
        state = State.ENDED;
        if (before == State.ENDED || queue.isEmpty()) {
            return true;
        }
        state = before;
        return false;
    }

    private static final class ChunkCountingQueue extends MpscUnboundedAtomicArrayQueue<Runnable> {
        /** Written while the queue is locked for growth. A producer needs to see only its own writes. */
        int chunks;

        ChunkCountingQueue() {
            super(CHUNK_SIZE);
        }

        @Override
        protected int getNextBufferSize(AtomicReferenceArray<Runnable> buffer) {
            chunks++;
            return super.getNextBufferSize(buffer);
        }
    }
}
