package io.phaseloop.internal.phase;

import io.phaseloop.Phase;
import io.phaseloop.internal.TaskRing;
import io.phaseloop.internal.run.CallbackRunner;
import java.util.function.Consumer;

/** The pending phase: one round before poll, and a few after it, each of what was queued when it began. */
public final class PendingCallbacks {
    /** Node's limit, which keeps a chain of pending callbacks from starving the later phases. */
    private static final int MOST_ROUNDS_AFTER_POLL = 8;

    private final TaskRing queue = new TaskRing();
    private final CallbackRunner runner;

    public PendingCallbacks(CallbackRunner runner) {
        this.runner = runner;
    }

    public void add(Runnable callback) {
        queue.add(callback);
    }

    int size() {
        return queue.size();
    }

    public void dropAll(Consumer<Runnable> dropped) {
        queue.takeAll(dropped);
    }

    public void runRound() {
        runner.runBatch(Phase.PENDING, queue, queue.size());
    }

    public void runRoundsAfterPoll() {
        for (int round = 0; round < MOST_ROUNDS_AFTER_POLL && !queue.isEmpty(); round++) {
            runRound();
        }
    }
}
