package io.phaseloop.test;

import io.phaseloop.test.Choices.Fork;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the amounts of time that could change a run. Lost time matters only where it brings one deadline level with
 * another or past it, or makes a timer due, so only those amounts are proposed.
 *
 * <p>Time lost at a fork shifts each later moment that counts from it: the rest of that callback, the timers started
 * there, the timers that those start, and so on. It does not shift a timer that was already waiting, nor what that one
 * starts. So each moment has a chain of the forks that shift it. Times are in milliseconds. Loop thread only.
 */
final class Deadlines {
    private static final class Shift {
        private final Fork fork;
        private final @Nullable Shift earlier;

        Shift(Fork fork, @Nullable Shift earlier) {
            this.fork = fork;
            this.earlier = earlier;
        }
    }

    /** For a timer that counts from some earlier moment, any of its forks may shift it, but none is sure to. */
    private record Deadline(long millis, @Nullable Shift shifts, boolean backdated) {}

    private final Choices choices;

    /** A cancelled timer stays too, since it can still decide the order of its list. */
    private final NavigableMap<Long, List<Deadline>> waiting = new TreeMap<>();

    private @Nullable Shift shiftsOfNow;
    private long widestShift;

    Deadlines(Choices choices) {
        this.choices = choices;
    }

    /** The loop has passed a fork whose time shifts whatever follows. */
    void mayShiftAt(Fork fork) {
        shiftsOfNow = new Shift(fork, shiftsOfNow);
        widestShift = Math.max(widestShift, fork.lastOption());
    }

    /** The loop has slept until a timer's time, and what happens now counts from that timer. */
    void wokeAt(long now) {
        List<Deadline> due = waiting.get(now);
        if (due != null) {
            shiftsOfNow = due.get(due.size() - 1).shifts;
        }
    }

    void add(long millis, boolean backdated, long now) {
        Deadline added = new Deadline(millis, shiftsOfNow, backdated);
        for (List<Deadline> others : waiting.subMap(millis - widestShift, true, millis + widestShift, true)
                .values()) {
            for (Deadline other : others) {
                proposeOvertaking(added, other);
                proposeOvertaking(other, added);
            }
        }
        if (!waiting.isEmpty() && waiting.firstKey() <= now) {
            // As in Node, starting a timer during the timers phase can put off an overdue one by a millisecond.
            waiting.computeIfAbsent(now + 1, key -> new ArrayList<>()).add(new Deadline(now + 1, shiftsOfNow, true));
        }
        waiting.computeIfAbsent(millis, key -> new ArrayList<>()).add(added);
    }

    /** The timers phase has read the clock, after the stall of this fork. */
    void timersPhase(Fork fork, long now) {
        long before = now - fork.option();
        for (long millis :
                waiting.subMap(now, false, before + fork.lastOption(), true).keySet()) {
            choices.propose(fork, millis - before);
        }
        waiting.headMap(now, true).clear();
    }

    /** The time of the last timer that has been set, or 0 if there is none. */
    long latest() {
        return waiting.isEmpty() ? 0 : waiting.lastKey();
    }

    /** Proposes each shift that would make the first deadline meet the second, or pass it, and leave the second be. */
    private void proposeOvertaking(Deadline first, Deadline second) {
        long gap = second.millis - first.millis;
        Shift shared = second.backdated ? null : second.shifts;
        for (Shift shift = first.shifts; shift != null && gap >= 0; shift = shift.earlier) {
            while (shared != null && shared.fork.index() > shift.fork.index()) {
                shared = shared.earlier;
            }
            if (shared == shift) {
                return;
            }
            choices.propose(shift.fork, shift.fork.option() + gap);
            choices.propose(shift.fork, shift.fork.option() + gap + 1);
        }
    }
}
