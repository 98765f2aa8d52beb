package io.phaseloop.test;

import java.util.List;

/**
 * One order in which a scenario can record its labels. Any thread may read it.
 *
 * @param labels the labels, in that order
 * @param token names a timing that gives it, for {@link RaceExplorer#replay} and {@link ExploreRaces#replay}
 * @param explanation a sentence on what happens in that timing
 */
public record Order(List<String> labels, String token, String explanation) {
    /** Copies the labels. */
    public Order {
        labels = List.copyOf(labels);
    }

    @Override
    public String toString() {
        return labels + " under timing \"" + token + "\": " + explanation;
    }
}
