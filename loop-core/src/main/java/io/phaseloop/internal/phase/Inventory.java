package io.phaseloop.internal.phase;

import io.phaseloop.ActiveResource;
import io.phaseloop.internal.run.CallbackRunner;
import io.phaseloop.internal.run.Holds;
import io.phaseloop.internal.timer.Timers;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says what a loop still has to do, for diagnostics. Loop thread only, unless noted. */
public final class Inventory {
    private static final int MOST_NAMED = 20;

    private final CallbackRunner runner;
    private final Queues queues;
    private final Timers timers;
    private final Holds holds;

    public Inventory(CallbackRunner runner, Queues queues, Timers timers, Holds holds) {
        this.runner = runner;
        this.queues = queues;
        this.timers = timers;
        this.holds = holds;
    }

    public List<ActiveResource> activeResources() {
        return Stream.of(holds.describe(), timers.describe(), queues.check().describe())
                .flatMap(List::stream)
                .toList();
    }

    /** A sentence that names the first few active resources, and ends with a space. Empty if there are none. */
    public String describeActive() {
        List<ActiveResource> resources = activeResources();
        String named =
                resources.stream().limit(MOST_NAMED).map(Object::toString).collect(Collectors.joining("; "));
        String more = resources.size() > MOST_NAMED ? "; and " + (resources.size() - MOST_NAMED) + " more" : "";
        return named.isEmpty() ? "" : "Kept alive by: " + named + more + ". ";
    }

    /** Any thread, so the figures are a glimpse. */
    public String describeQueued() {
        return runner.ticks.size() + " nextTick(s), " + runner.microtasks.size() + " microtask(s), "
                + queues.check().size() + " immediate(s), " + queues.poll().postedCount() + " poll task(s) and "
                + (queues.pending().size() + queues.close().size()) + " pending or close callback(s)";
    }

    /** Any thread, so the figure is a glimpse. */
    public int backgroundWorkCount() {
        return holds.awaitedCount();
    }
}
