package io.phaseloop.test;

import java.time.Duration;

/** What turns a hang into a failure. */
record Limits(int runaway, Duration realTime) {
    static final int RUNAWAY = 1_000_000;
    static final long REAL_TIME_MILLIS = 10_000;
    static final Limits DEFAULT = new Limits(RUNAWAY, Duration.ofMillis(REAL_TIME_MILLIS));

    Limits {
        Options.atLeast(1, runaway, "runawayLimit");
        Options.atLeast(1, realTime.toMillis(), "The real-time limit in milliseconds");
    }
}
