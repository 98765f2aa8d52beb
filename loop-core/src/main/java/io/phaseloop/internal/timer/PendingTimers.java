package io.phaseloop.internal.timer;

import io.phaseloop.internal.Nanos;
import java.util.ArrayList;
import java.util.List;

/** Questions about the timers that are waiting, for closing and diagnostics. Loop thread only. */
public final class PendingTimers {
    private final TimerLists lists;

    PendingTimers(TimerLists lists) {
        this.lists = lists;
    }

    /** Whether a ref'd timeout that asked for no delay has yet to run. */
    public boolean hasUndelayed() {
        TimerList list = lists.find(1);
        for (Timer timer = list == null ? null : list.first; timer != null; timer = timer.next) {
            if (timer.referenced && timer.is(TimerKind.UNDELAYED)) {
                return true;
            }
        }
        return false;
    }

    public boolean hasReferencedDueBy(long nanos) {
        return hasReferencedDueBy(0, nanos);
    }

    private boolean hasReferencedDueBy(int heapIndex, long nanos) {
        if (heapIndex >= lists.size() || lists.at(heapIndex).expiry > Nanos.floorMillis(nanos)) {
            return false;
        }
        for (Timer timer = lists.at(heapIndex).first;
                timer != null && timer.deadlineNanos() <= nanos;
                timer = timer.next) {
            if (timer.referenced) {
                return true;
            }
        }
        return hasReferencedDueBy(2 * heapIndex + 1, nanos) || hasReferencedDueBy(2 * heapIndex + 2, nanos);
    }

    List<Timer> toList() {
        List<Timer> all = new ArrayList<>();
        for (int i = 0; i < lists.size(); i++) {
            for (Timer timer = lists.at(i).first; timer != null; timer = timer.next) {
                all.add(timer);
            }
        }
        return all;
    }
}
