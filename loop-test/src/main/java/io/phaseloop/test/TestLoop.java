package io.phaseloop.test;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.internal.Failures;
import java.util.List;
import org.junit.jupiter.api.function.Executable;

/** A loop as one test has it: a {@link Trial} of its own, or a turn on a {@link SharedLoop}. */
interface TestLoop {
    PhaseLoop loop();

    LoopDriver driver();

    OrderLog log();

    /** Throws unless the test's code may run on the calling thread. */
    default void checkThread() {}

    /** The test's own failure, with what the kit knows about it. */
    default Throwable explain(Throwable failure) {
        return failure;
    }

    /** Makes the checks at the test's end, and throws whatever went wrong that has not been thrown yet. */
    void finish(boolean hasFailed);

    /** The first failure, carrying the others as suppressed. */
    static Throwable combined(List<Throwable> failures) {
        Throwable first = failures.get(0);
        failures.stream().distinct().skip(1).forEach(first::addSuppressed);
        return first;
    }

    /** Runs the whole of a test that has no fixtures. */
    default void run(Executable body) {
        try {
            body.execute();
        } catch (Throwable thrown) {
            Throwable failure = explain(thrown);
            try {
                finish(true);
            } catch (Throwable further) {
                failure.addSuppressed(further);
            }
            throw Failures.rethrow(failure);
        }
        finish(false);
    }
}
