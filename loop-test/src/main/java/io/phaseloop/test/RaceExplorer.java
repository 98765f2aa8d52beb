package io.phaseloop.test;

import static io.phaseloop.spi.Arguments.required;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.opentest4j.AssertionFailedError;

/**
 * Tells a guaranteed order from a lucky one, by running a scenario under every timing that Node could give it within a
 * bound: the clock stalls wherever that can matter, and offloaded work and each {@link StandIn} finish in any order,
 * before or after each timer, however long. It tries only the amounts of time that can change a run.
 *
 * <p>It tries the timings that differ least from the plainest first, up to {@link #maxRuns}. If that is not all of them,
 * it adds {@link #randomRuns}. A run fails as a {@link PhaseLoopTest} does, which ends the search with an error that
 * names the timing.
 *
 * <p>An explorer is immutable: each option returns a new one. Any thread that is not inside a callback may use it, and
 * the scenario runs on that thread.
 */
public final class RaceExplorer {
    private final Bounds bounds;
    private final Limits limits;

    /** An explorer that allows 1 ms of stall, and makes up to 1,000 systematic runs and then 1,000 random ones. */
    public RaceExplorer() {
        this(Bounds.DEFAULT, Limits.DEFAULT);
    }

    private RaceExplorer(Bounds bounds, Limits limits) {
        this.bounds = bounds;
        this.limits = limits;
    }

    /** How many milliseconds one run may lose to stalls, in total. It may be 0. Slow outside work takes none of it. */
    public RaceExplorer stallMillis(int millis) {
        return new RaceExplorer(new Bounds(millis, bounds.maxRuns(), bounds.randomRuns(), bounds.seed()), limits);
    }

    /** How many timings to try systematically. */
    public RaceExplorer maxRuns(int runs) {
        return new RaceExplorer(new Bounds(bounds.stallMillis(), runs, bounds.randomRuns(), bounds.seed()), limits);
    }

    /** How many random timings to add when there are more than {@link #maxRuns}. */
    public RaceExplorer randomRuns(int runs) {
        return new RaceExplorer(new Bounds(bounds.stallMillis(), bounds.maxRuns(), runs, bounds.seed()), limits);
    }

    /** Picks the random timings. The same seed gives the same ones, and the default is 0. */
    public RaceExplorer seed(long seed) {
        return new RaceExplorer(new Bounds(bounds.stallMillis(), bounds.maxRuns(), bounds.randomRuns(), seed), limits);
    }

    /** As {@link PhaseLoopTest#runawayLimit}, for each run. */
    public RaceExplorer runawayLimit(int limit) {
        return new RaceExplorer(bounds, new Limits(limit, limits.realTime()));
    }

    /** As {@link PhaseLoopTest#realTimeLimitMillis}, for each run. */
    public RaceExplorer realTimeLimit(Duration limit) {
        required(limit, "realTimeLimit", "duration");
        return new RaceExplorer(bounds, new Limits(limits.runaway(), limit));
    }

    /** Finds the distinct orders in which the scenario records its labels. */
    public Exploration explore(Scenario scenario) {
        Map<List<String>, Order> orders = new LinkedHashMap<>();
        Search search = new Search(bounds);
        search.forEachRemaining(choices -> {
            Order order = orderOf(run(choices, scenario), choices);
            orders.putIfAbsent(order.labels(), order);
        });
        return new Exploration(List.copyOf(orders.values()), search.runs(), search.isExhaustive(), search.coverage());
    }

    /**
     * Asserts that the scenario has exactly one order, and that it records something. The failure lists every order with
     * its token and explanation.
     */
    public Exploration assertSingleOrder(Scenario scenario) {
        Exploration found = explore(scenario);
        List<String> first = found.orders().get(0).labels();
        if (found.orders().size() > 1) {
            throw new AssertionFailedError(
                    "The scenario has a race. It has " + found,
                    String.join("\n", first),
                    String.join("\n", found.orders().get(1).labels()));
        }
        if (first.isEmpty()) {
            throw new AssertionFailedError(
                    "The scenario recorded no label, so it has no order to check. Call record() on its OrderLog.");
        }
        return found;
    }

    /**
     * Asserts that the port can do what its original did on Node: that under some timing it records the same labels in
     * the same order, each in the same phase and at the same place among the nextTicks and microtasks. Returns that order.
     * The failure says which marks came late or early, and lists the lines that led to them.
     */
    public Order assertMatches(NodeRecording original, Scenario port) {
        required(original, "assertMatches", "recording");
        Search search = new Search(bounds);
        PortComparison closest = null;
        do {
            Choices choices = search.next();
            Trial trial = run(choices, port);
            PortComparison comparison = new PortComparison(original, trial.log(), choices.token());
            if (comparison.matches()) {
                return orderOf(trial, choices);
            }
            if (closest == null || PortComparison.CLOSEST.compare(comparison, closest) < 0) {
                closest = comparison;
            }
        } while (search.hasNext());
        throw closest.toError(search.coverage());
    }

    /**
     * Runs the scenario once, under the timing that the token names, whatever this explorer's bounds.
     *
     * @throws IllegalArgumentException if that is not a token
     * @throws IllegalStateException if the token does not fit the scenario
     */
    public Order replay(String token, Scenario scenario) {
        Choices choices = Choices.replaying(token);
        return orderOf(run(choices, scenario), choices);
    }

    private Trial run(Choices choices, Scenario scenario) {
        required(scenario, "explore", "scenario");
        Trial trial = new Trial("scenario", limits, choices);
        trial.run(() -> {
            scenario.run(trial.driver(), trial.log());
            if (trial.loop().inLoop()) {
                trial.driver().runUntilIdle();
            }
        });
        return trial;
    }

    private static Order orderOf(Trial trial, Choices choices) {
        return new Order(trial.log().labels(), choices.token(), trial.explanation());
    }
}
