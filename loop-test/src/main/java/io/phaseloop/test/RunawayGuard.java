package io.phaseloop.test;

import io.phaseloop.CallbackRun;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.spi.TestPort;
import org.opentest4j.AssertionFailedError;

/**
 * Aborts a loop whose drain keeps feeding itself. Callbacks queued before the drain began do not count, so a burst of
 * any size passes. It listens after its {@link Drains}. Loop thread only.
 */
final class RunawayGuard {
    /** The failure names a line, so those of this many last links must not be left to a sample. */
    private static final int LAST_LINKS = 100;

    private final Drains drains;
    private final int limit;
    private int links;

    RunawayGuard(Drains drains, int limit) {
        this.drains = drains;
        this.limit = limit;
    }

    void beforeCallback(CallbackRun run) {
        if (run.serial() <= drains.firstSerial()) {
            links = 0;
        } else if (run.origin().cause() >= drains.firstSerial() && ++links == limit - LAST_LINKS) {
            TestPort.of(PhaseLoop.current()).sampleSitesAfter(Integer.MAX_VALUE);
        } else if (links > limit) {
            PhaseLoop loop = PhaseLoop.current();
            TestPort.of(loop)
                    .abort(new AssertionFailedError("A " + (run.phase() == Phase.NEXT_TICK ? "nextTick" : "microtask")
                            + " chain is starving " + loop + ": one drain has queued more than " + limit
                            + " callbacks for itself, the last by " + Sites.describe(run.origin())
                            + ". End the chain, let the loop turn with setImmediate, or raise runawayLimit."));
        }
    }
}
