package io.phaseloop.test;

import io.phaseloop.test.Choices.Fork;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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

    /**
     * When a timer falls due.
     *
     * @param backdated whether it counts from some earlier moment, so that any of its forks may shift it, but none is
     *     sure to
     * @param lostBefore how long the run had stalled when it was set
     */
    private record Deadline(long millis, @Nullable Shift shifts, boolean backdated, long lostBefore) {}

    private final Choices choices;

    /** A cancelled timer stays too, since it can still decide the order of its list. */
    private final NavigableMap<Long, List<Deadline>> waiting = new TreeMap<>();

    private @Nullable Shift shiftsOfNow;
    private long widestShift;
    private long lost;

    Deadlines(Choices choices) {
        this.choices = choices;
    }

    /** The loop has passed a fork whose time shifts whatever follows. */
    void mayShiftAt(Fork fork) {
        shiftsOfNow = new Shift(fork, shiftsOfNow);
        widestShift = Math.max(widestShift, fork.lastOption());
        lost += fork.kind() == Choices.STALL ? fork.option() : 0;
    }

    /** The loop has slept until a timer's time, and what happens now counts from that timer. */
    void wokeAt(long now) {
        List<Deadline> due = waiting.get(now);
        if (due != null) {
            shiftsOfNow = due.get(due.size() - 1).shifts;
        }
    }

    void add(long millis, boolean backdated, long now) {
        Deadline added = new Deadline(millis, shiftsOfNow, backdated, lost);
        for (List<Deadline> others : waiting.subMap(millis - widestShift, true, millis + widestShift, true)
                .values()) {
            for (Deadline other : others) {
                proposeOvertaking(added, other);
                proposeOvertaking(other, added);
            }
        }
        if (!waiting.isEmpty() && waiting.firstKey() <= now) {
            // As in Node, starting a timer during the timers phase can put off an overdue one by a millisecond.
            waiting.computeIfAbsent(now + 1, key -> new ArrayList<>())
                    .add(new Deadline(now + 1, shiftsOfNow, true, lost));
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
        Map<Long, List<Deadline>> due = waiting.headMap(now, true);
        for (List<Deadline> deadlines : due.values()) {
            // Each could also be put off until after this phase.
            deadlines.forEach(deadline ->
                    proposeShift(deadline, now + 1 - deadline.millis, sharedWith(deadline, shiftsOfNow, lost)));
        }
        due.clear();
        lost += fork.option();
    }

    /** The time of the last timer that has been set, or 0 if there is none. */
    long latest() {
        return waiting.isEmpty() ? 0 : waiting.lastKey();
    }

    /** Proposes each shift that would make the first deadline meet the second, or pass it, and leave the second be. */
    private void proposeOvertaking(Deadline first, Deadline second) {
        long gap = second.millis - first.millis;
        Shift shared = second.backdated ? null : sharedWith(first, second.shifts, second.lostBefore);
        if (gap >= 0) {
            proposeShift(first, gap, shared);
            proposeShift(first, gap + 1, shared);
        }
    }

    /** A fork that shifts both may yet close the gap, by losing the time that this run has lost between the two. */
    private static @Nullable Shift sharedWith(Deadline deadline, @Nullable Shift otherChain, long lostBeforeOther) {
        return lostBeforeOther > deadline.lostBefore ? null : otherChain;
    }

    /** Proposes to lose that much more time at each fork that shifts the deadline and is not in the other chain. */
    private void proposeShift(Deadline deadline, long millis, @Nullable Shift otherChain) {
        Shift other = otherChain;
        for (Shift shift = deadline.shifts; shift != null; shift = shift.earlier) {
            while (other != null && other.fork.index() > shift.fork.index()) {
                other = other.earlier;
            }
            if (other == shift) {
                return;
            }
            // A delay may fall short by as much as a later stall can add.
            int mostShort = shift.fork.kind() == Choices.DELAY ? choices.stallMillis : 0;
            for (long less = Math.min(mostShort, millis); less >= 0; less--) {
                choices.propose(shift.fork, shift.fork.option() + millis - less);
            }
        }
    }
}
