package io.phaseloop.test;

import io.phaseloop.test.Choices.Detour;
import io.phaseloop.test.Choices.Fork;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/**
 * Yields the timings to try. Each must be run before the next is asked for, because only a run shows where it forks.
 *
 * <p>The search is breadth first: a run's successors each add one detour after its last. So no timing comes twice, and
 * an order is first met under its simplest one.
 */
final class Search implements Iterator<Choices> {
    private final Bounds bounds;
    private final SplittableRandom random;
    private final Queue<List<Detour>> waiting = new ArrayDeque<>(List.of(List.of()));
    private @Nullable Choices unexpanded;
    private int systematicRuns;
    private int randomRuns;
    private int mostForks = 1;
    private boolean overflowed;
    private @Nullable String uncontrolled;

    Search(Bounds bounds) {
        this.bounds = bounds;
        this.random = new SplittableRandom(bounds.seed());
    }

    @Override
    public boolean hasNext() {
        if (unexpanded != null) {
            queueSuccessors(unexpanded);
            uncontrolled = uncontrolled == null ? unexpanded.uncontrolled() : uncontrolled;
            unexpanded = null;
        }
        return !waiting.isEmpty() || (overflowed && randomRuns < bounds.randomRuns());
    }

    @Override
    public Choices next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        if (waiting.isEmpty()) {
            randomRuns++;
            // From about one detour in the run to one at every fork, evenly on a logarithmic scale.
            return Choices.random(bounds.stallMillis(), random.split(), Math.pow(mostForks, -random.nextDouble()));
        }
        systematicRuns++;
        unexpanded = Choices.planned(bounds.stallMillis(), waiting.remove());
        return unexpanded;
    }

    private void queueSuccessors(Choices run) {
        List<Detour> detours = run.planned();
        List<Fork> forks = run.forks();
        mostForks = Math.max(mostForks, forks.size());
        int firstFree = detours.isEmpty() ? 0 : detours.get(detours.size() - 1).fork() + 1;
        for (int at = firstFree; at < forks.size(); at++) {
            for (int option = 1; option <= forks.get(at).lastOption(); option++) {
                if (systematicRuns + waiting.size() == bounds.maxRuns()) {
                    overflowed = true;
                    return;
                }
                List<Detour> longer = new ArrayList<>(detours);
                longer.add(new Detour(forks.get(at).kind(), at, option));
                waiting.add(longer);
            }
        }
    }

    int runs() {
        return systematicRuns + randomRuns;
    }

    boolean isExhaustive() {
        return !overflowed && uncontrolled == null;
    }

    String coverage() {
        String within = " timing(s) within " + bounds.stallMillis() + " ms of stall";
        String tried = overflowed
                ? "the " + systematicRuns + " simplest" + within + ", and " + randomRuns + " at random with seed "
                        + bounds.seed()
                : "all " + systematicRuns + within;
        return (isExhaustive() ? "Exhaustive" : "Not exhaustive") + ": tried " + tried
                + (uncontrolled == null ? "." : ", but the timing of " + uncontrolled + " was up to another thread.");
    }
}
