package io.phaseloop.test;

/** How far a {@link Search} goes. */
record Bounds(int stallMillis, int maxRuns, int randomRuns, long seed) {
    static final int STALL_MILLIS = 1;
    static final int RUNS = 1000;
    static final Bounds DEFAULT = new Bounds(STALL_MILLIS, RUNS, RUNS, 0);

    Bounds {
        Options.atLeast(0, stallMillis, "stallMillis");
        Options.atLeast(1, maxRuns, "maxRuns");
        Options.atLeast(0, randomRuns, "randomRuns");
    }
}
