package io.phaseloop.test;

import io.phaseloop.CallbackRun;
import io.phaseloop.LoopListener;
import io.phaseloop.LoopPort;
import io.phaseloop.Origin;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import org.opentest4j.AssertionFailedError;

/**
 * Aborts a loop whose drain keeps feeding itself. Callbacks queued before the drain began do not count, so a burst of
 * any size passes. Made and used on the loop's thread.
 */
final class RunawayGuard implements LoopListener {
    private final Thread thread = Thread.currentThread();
    private final int limit;
    private long lastSerialBeforeDrain;
    private long iteration;
    private int links;

    RunawayGuard(int limit) {
        this.limit = limit;
    }

    /** Code between two advances has a drain of its own, although no iteration need come between. */
    @Override
    public void onSchedule(Origin origin) {
        if (Thread.currentThread() == thread && !LoopPort.isInCallback()) {
            links = 0;
        }
    }

    @Override
    public void beforeCallback(CallbackRun run) {
        boolean inDrain = run.phase() == Phase.NEXT_TICK || run.phase() == Phase.MICROTASK;
        if (!inDrain || run.iteration() != iteration) {
            lastSerialBeforeDrain = inDrain ? run.serial() - 1 : run.serial();
            iteration = run.iteration();
            links = 0;
        } else if (run.origin().cause() > lastSerialBeforeDrain && ++links > limit) {
            PhaseLoop loop = PhaseLoop.current();
            LoopPort.of(loop)
                    .abort(new AssertionFailedError("A " + (run.phase() == Phase.NEXT_TICK ? "nextTick" : "microtask")
                            + " chain is starving " + loop + ": one drain has queued more than " + limit
                            + " callbacks for itself, the last by " + Sites.describe(run.origin())
                            + ". End the chain, let the loop turn with setImmediate, or raise runawayLimit."));
        }
    }
}
