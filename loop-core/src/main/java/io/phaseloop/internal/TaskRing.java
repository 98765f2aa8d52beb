package io.phaseloop.internal;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A FIFO of tasks for one thread, which allocates nothing once it has grown to its load.
 *
 * <p>A burst that fills the ring goes on in further rings, rather than in one huge array that the collector would have
 * to watch. Emptied rings are held only weakly: the next burst reuses them, and the next collection takes them.
 */
public final class TaskRing {
    private static final int INITIAL_CAPACITY = 16;
    private static final int LARGEST_CAPACITY = 4096;

    // The same ring, except in a burst. A slot is null exactly when it is free, so adding reads only the tail and
    // polling only the head.
    private @Nullable Runnable[] oldest = new Runnable[INITIAL_CAPACITY];
    private @Nullable Runnable[] newest = oldest;

    /** The rings after the oldest, all of the largest capacity. */
    private final Queue<@Nullable Runnable[]> later = new ArrayDeque<>(0);

    private WeakReference<Queue<@Nullable Runnable[]>> spares = new WeakReference<>(null);

    // Both count up for ever, from ring to ring, and are masked to index the slots.
    private int head;
    private int tail;

    public void add(Runnable task) {
        if (newest[tail & (newest.length - 1)] != null) {
            makeRoom();
        }
        newest[tail & (newest.length - 1)] = task;
        tail++;
    }

    /** Takes the oldest task, if there is one. */
    public @Nullable Runnable poll() {
        @Nullable Runnable[] ring = oldest;
        int index = head & (ring.length - 1);
        Runnable task = ring[index];
        if (task == null) {
            return ring == newest ? null : pollNextRing();
        }
        ring[index] = null;
        head++;
        return task;
    }

    /** Takes the oldest task. The ring must not be empty. */
    public Runnable take() {
        return Objects.requireNonNull(poll());
    }

    public void takeAll(Consumer<Runnable> taker) {
        for (Runnable task = poll(); task != null; task = poll()) {
            taker.accept(task);
        }
    }

    /** The tasks, oldest first, which stay queued. */
    public List<Runnable> toList() {
        List<Runnable> tasks = takeAsList();
        tasks.forEach(this::add);
        return tasks;
    }

    public void reverse() {
        List<Runnable> tasks = takeAsList();
        Collections.reverse(tasks);
        tasks.forEach(this::add);
    }

    public boolean isEmpty() {
        return head == tail;
    }

    public int size() {
        return tail - head;
    }

    private List<Runnable> takeAsList() {
        List<Runnable> tasks = new ArrayList<>(size());
        takeAll(tasks::add);
        return tasks;
    }

    private void makeRoom() {
        if (newest.length < LARGEST_CAPACITY) {
            @Nullable Runnable[] larger = new Runnable[newest.length * 2];
            for (int i = head; i != tail; i++) {
                larger[i & (larger.length - 1)] = newest[i & (newest.length - 1)];
            }
            oldest = larger;
            newest = larger;
        } else {
            Queue<@Nullable Runnable[]> emptied = spares.get();
            @Nullable
            Runnable[] ring = emptied == null || emptied.isEmpty() ? new Runnable[LARGEST_CAPACITY] : emptied.remove();
            later.add(ring);
            newest = ring;
        }
    }

    private @Nullable Runnable pollNextRing() {
        @Nullable Runnable[] left = oldest;
        oldest = later.remove();
        Queue<@Nullable Runnable[]> emptied = spares.get();
        if (emptied == null) {
            emptied = new ArrayDeque<>();
            spares = new WeakReference<>(emptied);
        }
        emptied.add(left);
        return poll();
    }
}
