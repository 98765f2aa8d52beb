package io.phaseloop.spi;

import io.phaseloop.PhaseLoop;

/** For test tools. */
public interface TestPort extends LoopPort {
    /** The loop's port. */
    static TestPort of(PhaseLoop loop) {
        return loop.port(TestPort.class);
    }

    /** Stops the loop after the current callback, whatever its handlers. {@code run} or the advance throws the cause. */
    void abort(Throwable cause);
}
