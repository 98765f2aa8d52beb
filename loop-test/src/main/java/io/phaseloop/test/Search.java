package io.phaseloop.test;

import io.phaseloop.test.Choices.Detour;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArraySet;
import org.jspecify.annotations.Nullable;

/**
 * Yields the timings to try. Each must be run before the next is asked for, because only a run shows how it could have
 * differed. The search is breadth first and tries no timing twice, so an order is first met under a simple one.
 */
final class Search implements Iterator<Choices> {
    private final Bounds bounds;
    private final SplittableRandom random;
    private final Queue<List<Detour>> waiting = new ArrayDeque<>(List.of(List.of()));
    private final Set<List<Detour>> known = new HashSet<>(waiting);
    private final Set<String> uncontrolled = new CopyOnWriteArraySet<>();
    private @Nullable String cutShort;
    private @Nullable Choices lastRun;
    private int systematicRuns;
    private int randomRuns;
    private int mostForks = 1;
    private boolean overflowed;

    Search(Bounds bounds) {
        this.bounds = bounds;
        this.random = new SplittableRandom(bounds.seed());
    }

    @Override
    public boolean hasNext() {
        if (lastRun != null) {
            learnFrom(lastRun);
            lastRun = null;
        }
        return !waiting.isEmpty() || (overflowed && randomRuns < bounds.randomRuns());
    }

    @Override
    public Choices next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        Choices run;
        if (waiting.isEmpty()) {
            randomRuns++;
            // From about one detour in the run to one at every fork, evenly on a logarithmic scale.
            run = Choices.random(bounds.stallMillis(), random.split(), Math.pow(mostForks, -random.nextDouble()));
        } else {
            systematicRuns++;
            run = Choices.planned(bounds.stallMillis(), waiting.remove());
        }
        run.shareUncontrolled(uncontrolled);
        lastRun = run;
        return run;
    }

    private void learnFrom(Choices run) {
        cutShort = cutShort == null ? run.cutShort() : cutShort;
        if (!overflowed) {
            mostForks = Math.max(mostForks, run.forks().size());
            queue(run.successors());
        }
    }

    private void queue(Iterable<List<Detour>> timings) {
        for (List<Detour> timing : timings) {
            if (known.size() == bounds.maxRuns() && !known.contains(timing)) {
                overflowed = true;
                return;
            }
            if (known.add(timing)) {
                waiting.add(timing);
            }
        }
    }

    int runs() {
        return systematicRuns + randomRuns;
    }

    boolean isExhaustive() {
        return !overflowed && uncontrolled.isEmpty() && cutShort == null;
    }

    String coverage() {
        String within = " within " + bounds.stallMillis() + " ms of stall";
        List<String> sentences = new ArrayList<>();
        if (isExhaustive()) {
            sentences.add("Exhaustive: tried all " + systematicRuns + " timing(s) that can differ" + within);
        } else if (overflowed) {
            sentences.add("Not exhaustive: tried the " + systematicRuns + " simplest timing(s)" + within + ", and "
                    + randomRuns + " at random with seed " + bounds.seed());
        } else {
            sentences.add("Not exhaustive: tried " + systematicRuns + " timing(s)" + within);
        }
        if (!uncontrolled.isEmpty()) {
            sentences.add("The explorer does not control " + String.join("; ", uncontrolled));
        }
        if (cutShort != null) {
            sentences.add("Timers kept coming, and " + cutShort + " could outlast more of them");
        }
        return String.join(". ", sentences) + ".";
    }
}
