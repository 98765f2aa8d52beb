package io.phaseloop.internal.thread;

import static java.util.Objects.requireNonNull;

import io.phaseloop.internal.Fields;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A queue of tasks from many threads to one, which that one can close when it is empty.
 *
 * <p>Slots fill in order and are used once. An offer is a compare-and-set on the first free slot, and so is closing, so
 * no task gets in behind the close. Taking needs no fence, which lets the cache misses of successive tasks overlap.
 */
final class ClosableQueue {
    private static final int CHUNK_SIZE = 512;
    private static final VarHandle NEWEST =
            Fields.find(MethodHandles.lookup(), ClosableQueue.class, "newest", Chunk.class);

    // Producers write the first count and the consumer the second, so each has a cache line to itself.
    private static final int OFFERS = 8;
    private static final int TAKES = 24;
    private static final int LENGTH = 33;

    /** That of the offers is only where to start looking for a free slot: racing producers may set it too low. */
    private final AtomicLongArray counts = new AtomicLongArray(LENGTH);

    /** Holds the slot that is taken next. */
    private volatile Chunk oldest = new Chunk(0);

    /** All chunks before it are full. */
    private volatile Chunk newest = oldest;

    // Where replaceUnseen() goes on. Consumer only.
    private Chunk unseenChunk = oldest;
    private long unseen;

    /** Any thread. Returns false if the queue is closed. It orders like a volatile write and read. */
    boolean offer(Runnable task) {
        Chunk chunk = newest;
        for (int slot = slotToTry(chunk); ; slot++) {
            if (slot == CHUNK_SIZE) {
                chunk = growPast(chunk);
                slot = 0;
            }
            Runnable found = chunk.slots.compareAndExchange(slot, null, task);
            if (found == null) {
                counts.setOpaque(OFFERS, chunk.first + slot + 1);
                return true;
            }
            if (found == Mark.CLOSED) {
                return false;
            }
        }
    }

    /** Consumer only. Null if the queue is empty. */
    @Nullable
    Runnable poll() {
        Chunk chunk = oldest;
        long taken = counts.getPlain(TAKES);
        int slot = slotOf(taken);
        Runnable task = chunk.slots.get(slot);
        if (task == null || task == Mark.CLOSED) {
            return null;
        }
        if (slot == CHUNK_SIZE - 1) {
            leave(chunk);
        }
        chunk.slots.setPlain(slot, Mark.TAKEN);
        counts.setOpaque(TAKES, taken + 1);
        return task;
    }

    /** Consumer only. */
    boolean isEmpty() {
        Runnable next = oldest.slots.get(slotOf(counts.getPlain(TAKES)));
        return next == null || next == Mark.CLOSED;
    }

    /** Consumer only. Returns false if a task is waiting. */
    boolean closeIfEmpty() {
        Runnable found = oldest.slots.compareAndExchange(slotOf(counts.getPlain(TAKES)), null, Mark.CLOSED);
        return found == null || found == Mark.CLOSED;
    }

    /** Consumer only. Shows each waiting task to {@code visitor}, once in its life, and puts the result in its place. */
    void replaceUnseen(UnaryOperator<Runnable> visitor) {
        if (unseen <= takes()) {
            unseen = takes();
            unseenChunk = oldest;
        }
        // Counted first, so that a fast producer cannot keep the consumer here.
        for (long end = offers(); unseen < end; unseen++) {
            if (unseen == unseenChunk.first + CHUNK_SIZE) {
                unseenChunk = requireNonNull(unseenChunk.next.get());
            }
            int slot = slotOf(unseen);
            unseenChunk.slots.set(slot, visitor.apply(requireNonNull(unseenChunk.slots.get(slot))));
        }
    }

    /** Any thread. Shows all the tasks that wait throughout the call, and perhaps some that are being taken. */
    void forEach(Consumer<Runnable> viewer) {
        Chunk chunk = oldest;
        while (chunk != null) {
            for (int slot = 0; slot < CHUNK_SIZE; slot++) {
                Runnable task = chunk.slots.get(slot);
                if (task == null || task == Mark.CLOSED) {
                    return;
                }
                if (task != Mark.TAKEN) {
                    viewer.accept(task);
                }
            }
            Chunk next = chunk.next.get();
            chunk = chunk.equals(next) ? oldest : next;
        }
    }

    /** Any thread. How many tasks have been offered so far. */
    long offers() {
        Chunk chunk = newest;
        int slot = slotToTry(chunk);
        while (slot < CHUNK_SIZE && chunk.slots.get(slot) != null && chunk.slots.get(slot) != Mark.CLOSED) {
            slot++;
        }
        return chunk.first + slot;
    }

    /** Any thread. Cheaper than {@link #offers()}, and short of it only while producers race. */
    long offersAtLeast() {
        return counts.getOpaque(OFFERS);
    }

    /** Any thread. How many tasks have been taken so far. */
    long takes() {
        return counts.getOpaque(TAKES);
    }

    private int slotToTry(Chunk chunk) {
        return (int) Math.min(Math.max(offersAtLeast() - chunk.first, 0), CHUNK_SIZE);
    }

    /** Returns the newest chunk, once that is later than the full one. */
    private Chunk growPast(Chunk full) {
        if (full.next.get() == null) {
            full.next.compareAndSet(null, new Chunk(full.first + CHUNK_SIZE));
        }
        NEWEST.compareAndSet(this, full, full.next.get());
        return newest;
    }

    /** Links the chunk to itself. Once it is old, it would otherwise hold all later ones through young collections. */
    private void leave(Chunk chunk) {
        growPast(chunk);
        oldest = requireNonNull(chunk.next.get());
        chunk.next.set(chunk);
    }

    private static int slotOf(long position) {
        return (int) position & (CHUNK_SIZE - 1);
    }

    private enum Mark implements Runnable {
        TAKEN,
        CLOSED;

        @Override
        public void run() {
            throw new AssertionError(this + " is no task");
        }
    }

    private static final class Chunk {
        /** How many tasks came before its first. */
        final long first;

        final AtomicReference<@Nullable Chunk> next = new AtomicReference<>();
        final AtomicReferenceArray<@Nullable Runnable> slots = new AtomicReferenceArray<>(CHUNK_SIZE);

        Chunk(long first) {
            this.first = first;
        }
    }
}
