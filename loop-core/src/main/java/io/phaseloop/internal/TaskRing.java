package io.phaseloop.internal;

import java.lang.ref.WeakReference;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A FIFO of tasks for one thread, which allocates nothing once it has grown to its load.
 *
 * <p>After a burst the large array is held only weakly: the next burst reuses it, and the next collection takes it.
 */
public final class TaskRing {
    private static final int INITIAL_CAPACITY = 16;
    private static final int KEPT_CAPACITY = 4096;

    private @Nullable Runnable[] slots = new Runnable[INITIAL_CAPACITY];
    private @Nullable Runnable[] kept = slots;
    private WeakReference<@Nullable Runnable[]> spare = new WeakReference<>(null);

    // Both count up for ever, and are masked to index the slots.
    private int head;
    private int tail;

    // A slot is null exactly when it is free, so adding reads only the tail and polling only the head.
    public void add(Runnable task) {
        if (slots[tail & (slots.length - 1)] != null) {
            grow();
        }
        slots[tail & (slots.length - 1)] = task;
        tail++;
    }

    /** Takes the oldest task, if there is one. */
    public @Nullable Runnable poll() {
        int index = head & (slots.length - 1);
        Runnable task = slots[index];
        if (task != null) {
            slots[index] = null;
            head++;
        }
        return task;
    }

    /** Takes the oldest task. The ring must not be empty. */
    public Runnable take() {
        return Objects.requireNonNull(poll());
    }

    /** The task that has {@code position} others ahead of it. */
    @SuppressWarnings("NullAway") // Every slot between head and tail is filled.
    public Runnable get(int position) {
        return slots[(head + position) & (slots.length - 1)];
    }

    public void takeAll(Consumer<Runnable> taker) {
        while (!isEmpty()) {
            taker.accept(take());
        }
        trim();
    }

    public void reverse() {
        int mask = slots.length - 1;
        for (int i = 0; i < size() / 2; i++) {
            Runnable older = slots[(head + i) & mask];
            slots[(head + i) & mask] = slots[(tail - 1 - i) & mask];
            slots[(tail - 1 - i) & mask] = older;
        }
    }

    public boolean isEmpty() {
        return head == tail;
    }

    public int size() {
        return tail - head;
    }

    /** Lets go of a burst's array, if the burst is over. */
    public void trim() {
        if (slots.length > KEPT_CAPACITY && size() <= KEPT_CAPACITY / 2) {
            if (!spare.refersTo(slots)) {
                spare = new WeakReference<>(slots);
            }
            moveTo(kept);
        }
    }

    private void grow() {
        @Nullable Runnable[] larger = spare.get();
        moveTo(
                larger != null && larger.length > slots.length
                        ? larger
                        : new Runnable[Math.multiplyExact(slots.length, 2)]);
        if (slots.length <= KEPT_CAPACITY) {
            kept = slots;
        }
    }

    private void moveTo(@Nullable Runnable[] target) {
        int size = tail - head;
        for (int i = 0; i < size; i++) {
            int index = (head + i) & (slots.length - 1);
            target[i] = slots[index];
            slots[index] = null;
        }
        slots = target;
        head = 0;
        tail = size;
    }
}
