package io.phaseloop.internal.timer;

import io.phaseloop.internal.Nanos;

/**
 * Says when the timers phase may next open. Loop thread only.
 *
 * <p>Node counts whole milliseconds, so its timers can fire up to one early. We keep its grouping and are never early:
 * a millisecond counts as begun only once every timer that is due in it has waited its whole delay.
 */
final class TimerAlarm {
    static final long UNSET = Long.MAX_VALUE;

    private final TimerLists lists;
    private long millis = UNSET;

    // The answer for one millisecond, because a busy loop asks about it on every iteration.
    private long knownMillis = UNSET;
    private long knownOpeningNanos;

    TimerAlarm(TimerLists lists) {
        this.lists = lists;
    }

    long millis() {
        return millis;
    }

    void set(long millis) {
        this.millis = millis;
    }

    void setNoLaterThan(long millis) {
        this.millis = Math.min(this.millis, millis);
    }

    void timerStarted(Timer timer, long dueMillis) {
        if (dueMillis == knownMillis) {
            knownOpeningNanos = Math.max(knownOpeningNanos, timer.deadlineNanos());
        }
    }

    /** When the poll phase must wake. */
    long wakeNanos() {
        return millis == UNSET ? Nanos.NEVER : openingNanos(millis);
    }

    /** The last millisecond that counts as begun. */
    long begunMillis(long nowNanos) {
        long now = Nanos.floorMillis(nowNanos);
        return now < millis || openingNanos(now) <= nowNanos ? now : now - 1;
    }

    private long openingNanos(long dueMillis) {
        if (knownMillis != dueMillis) {
            knownOpeningNanos = Math.max(Nanos.ofMillis(dueMillis), latestDeadline(0, dueMillis));
            knownMillis = dueMillis;
        }
        return knownOpeningNanos;
    }

    /** Visits only lists and timers that are due by then, so it costs less than running them will. */
    private long latestDeadline(int heapIndex, long dueMillis) {
        if (heapIndex >= lists.size() || lists.at(heapIndex).expiry > dueMillis) {
            return Long.MIN_VALUE;
        }
        long below =
                Math.max(latestDeadline(2 * heapIndex + 1, dueMillis), latestDeadline(2 * heapIndex + 2, dueMillis));
        return Math.max(below, latestDeadline(lists.at(heapIndex), dueMillis));
    }

    private static long latestDeadline(TimerList list, long dueMillis) {
        if (Nanos.floorMillis(list.latestDeadlineNanos) <= dueMillis) {
            return list.latestDeadlineNanos;
        }
        long latest = Long.MIN_VALUE;
        for (Timer timer = list.first; timer != null && timer.dueMillis() <= dueMillis; timer = timer.next) {
            latest = Math.max(latest, timer.deadlineNanos());
        }
        return latest;
    }
}
