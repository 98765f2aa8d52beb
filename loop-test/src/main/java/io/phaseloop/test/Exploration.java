package io.phaseloop.test;

import java.util.List;
import java.util.stream.Collectors;

/**
 * What the {@link RaceExplorer} found. Any thread may read it.
 *
 * @param orders the distinct orders, first that of the plainest timing
 * @param runs how often the scenario was run
 * @param exhaustive whether every timing within the bound was tried. If not, there may be further orders
 * @param coverage a sentence on which timings were tried
 */
public record Exploration(List<Order> orders, int runs, boolean exhaustive, String coverage) {
    /** Copies the orders. */
    public Exploration {
        orders = List.copyOf(orders);
    }

    @Override
    public String toString() {
        return orders.size() + " order(s). " + coverage
                + orders.stream().map(order -> "\n  " + order).collect(Collectors.joining());
    }
}
