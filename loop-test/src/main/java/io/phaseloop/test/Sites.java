package io.phaseloop.test;

import io.phaseloop.Origin;
import io.phaseloop.PhaseLoop;
import io.phaseloop.internal.CallSites;
import io.phaseloop.spi.TestPort;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Names a call in a message. */
final class Sites {
    private static final String ALL_SITES = "phaseloop.allSites";
    private static final int FOUND_IN_FULL = 1000;

    private Sites() {}

    /** Has the loop find only some of the lines of a long test, unless the user has asked for all. */
    static void sample(PhaseLoop loop) {
        if (!Boolean.getBoolean(ALL_SITES)) {
            TestPort.of(loop).sampleSitesAfter(FOUND_IN_FULL);
        }
    }

    /** What a failure must add if lines may be missing from it. */
    static Optional<String> samplingNote(PhaseLoop loop) {
        return TestPort.of(loop).hasSkippedSites()
                ? Optional.of(
                        "This test made over " + FOUND_IN_FULL + " calls of one kind, so the kit noted the lines of"
                                + " only some. For all, run it with -D" + ALL_SITES + "=true.")
                : Optional.empty();
    }

    /** Such as {@code setTimeout at Foo.java:12}. */
    static String describe(Origin origin) {
        return describe(origin.kind(), origin.site());
    }

    static String describe(String call, @Nullable StackTraceElement site) {
        return site == null ? call : call + " at " + CallSites.describe(site);
    }
}
