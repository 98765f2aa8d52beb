package io.phaseloop.internal.timer;

import org.jspecify.annotations.Nullable;

/** The timers of one duration, in the order in which they will run. Loop thread only. */
final class TimerList {
    final Timers timers;
    final long duration;
    long expiry;
    long serial;

    /** Kept by {@link TimerLists}: the place in its heap, negative once removed, and the chain of its table. */
    int heapIndex = -1;

    @Nullable
    TimerList nextInBucket;

    @Nullable
    Timer first;

    private @Nullable Timer last;

    /** Where the last backdated timer went. The next usually belongs just behind it. */
    private @Nullable Timer lastBackdated;

    /** No timer that was ever in this list has a later deadline. */
    long latestDeadlineNanos = Long.MIN_VALUE;

    TimerList(Timers timers, long duration) {
        this.timers = timers;
        this.duration = duration;
    }

    /** Node's order of lists. */
    boolean runsBefore(TimerList other) {
        return expiry != other.expiry ? expiry < other.expiry : serial < other.serial;
    }

    void append(Timer timer) {
        insertAfter(last, timer);
    }

    /** Places a timer whose delay began some time ago behind those that began no later. */
    void insertByStart(Timer timer) {
        Timer before = last;
        if (before != null && before.startNanos > timer.startNanos) {
            before = lastBackdated != null ? lastBackdated : before;
            while (before.next != null && before.next.startNanos <= timer.startNanos) {
                before = before.next;
            }
            while (before != null && before.startNanos > timer.startNanos) {
                before = before.previous;
            }
            lastBackdated = timer;
        }
        insertAfter(before, timer);
    }

    private void insertAfter(@Nullable Timer before, Timer timer) {
        latestDeadlineNanos = Math.max(latestDeadlineNanos, timer.deadlineNanos());
        Timer after = before == null ? first : before.next;
        timer.previous = before;
        timer.next = after;
        if (before == null) {
            first = timer;
        } else {
            before.next = timer;
        }
        if (after == null) {
            last = timer;
        } else {
            after.previous = timer;
        }
    }

    @SuppressWarnings("ReferenceEquality")
    void remove(Timer timer) {
        Timer before = timer.previous;
        Timer after = timer.next;
        if (before == null) {
            first = after;
        } else {
            before.next = after;
        }
        if (after == null) {
            last = before;
        } else {
            after.previous = before;
        }
        if (lastBackdated == timer) {
            lastBackdated = before;
        }
        timer.previous = null;
        timer.next = null;
    }
}
