package io.phaseloop.internal.timer;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * All timer lists, found by duration and ordered by expiry. Loop thread only.
 *
 * <p>The lists carry their own links, because the JDK's map would box each duration and its heap cannot remove from
 * the middle in logarithmic time. Both arrays shrink as they empty.
 */
final class TimerLists {
    private static final int SMALLEST_CAPACITY = 16;
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private TimerList[] heap = new TimerList[SMALLEST_CAPACITY];
    private @Nullable TimerList[] buckets = new TimerList[SMALLEST_CAPACITY];
    private int size;

    int size() {
        return size;
    }

    /** The list at a place in the binary heap. Place 0 runs first; the children of place i are 2i + 1 and 2i + 2. */
    TimerList at(int heapIndex) {
        return heap[heapIndex];
    }

    @Nullable
    TimerList find(long duration) {
        TimerList list = buckets[bucketOf(duration)];
        while (list != null && list.duration != duration) {
            list = list.nextInBucket;
        }
        return list;
    }

    void add(TimerList list) {
        if (size == heap.length) {
            resize(size * 2);
        }
        chain(list);
        heap[size] = list;
        list.heapIndex = size++;
        reorder(list);
    }

    /** Does nothing if the list has been removed already. */
    @SuppressWarnings("NullAway") // Places beyond the size are never read.
    void remove(TimerList list) {
        if (list.heapIndex < 0) {
            return;
        }
        unchain(list);
        TimerList moved = heap[--size];
        heap[size] = null;
        if (list.heapIndex < size) {
            moved.heapIndex = list.heapIndex;
            reorder(moved);
        }
        list.heapIndex = -1;
        if (heap.length > SMALLEST_CAPACITY && size < heap.length / 8) {
            resize(heap.length / 2);
        }
    }

    /** Moves a list to its place after its expiry or serial has changed. */
    void reorder(TimerList list) {
        int index = list.heapIndex;
        while (index > 0 && list.runsBefore(heap[(index - 1) / 2])) {
            index = moveInto(index, (index - 1) / 2);
        }
        for (int child = 2 * index + 1; child < size; child = 2 * index + 1) {
            if (child + 1 < size && heap[child + 1].runsBefore(heap[child])) {
                child++;
            }
            if (!heap[child].runsBefore(list)) {
                break;
            }
            index = moveInto(index, child);
        }
        heap[index] = list;
        list.heapIndex = index;
    }

    /** Fills the hole from another place, which becomes the hole. */
    private int moveInto(int hole, int from) {
        TimerList moved = heap[from];
        heap[hole] = moved;
        moved.heapIndex = hole;
        return from;
    }

    private int bucketOf(long duration) {
        return (int) ((duration * GOLDEN_RATIO) >>> Long.numberOfLeadingZeros(buckets.length - 1L));
    }

    private void chain(TimerList list) {
        int bucket = bucketOf(list.duration);
        list.nextInBucket = buckets[bucket];
        buckets[bucket] = list;
    }

    private void unchain(TimerList list) {
        int bucket = bucketOf(list.duration);
        TimerList before = null;
        for (TimerList at = buckets[bucket]; at != null && at != list; at = at.nextInBucket) {
            before = at;
        }
        if (before == null) {
            buckets[bucket] = list.nextInBucket;
        } else {
            before.nextInBucket = list.nextInBucket;
        }
        list.nextInBucket = null;
    }

    private void resize(int capacity) {
        heap = Arrays.copyOf(heap, capacity);
        buckets = new TimerList[capacity];
        for (int i = 0; i < size; i++) {
            chain(heap[i]);
        }
    }
}
