package io.phaseloop.test;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.test.internal.Throwables;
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
            throw Throwables.unchecked(failure);
        }
        finish(false);
    }
}
