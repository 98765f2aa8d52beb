package io.phaseloop.benchmarks;

import java.io.IOException;
import org.openjdk.jmh.runner.RunnerException;

/** One side of a comparison. Equal ones are measured once. */
interface Measurement {
    /** What one operation costs. The bytes are NaN where they are not measured. */
    record Cost(double nanos, double bytes) {}

    /** How long to measure: iterations of warm-up, then as many that count, in each of so many fresh processes. */
    record Effort(int iterations, int iterationMillis, int forks) {
        static final Effort QUICK = new Effort(3, 350, 1);
        static final Effort FULL = new Effort(4, 700, 2);
    }

    Cost measure(Effort effort) throws IOException, RunnerException;
}
