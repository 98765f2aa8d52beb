package io.phaseloop;

import io.phaseloop.internal.TaskRing;

/** The pending phase: one round before poll, and a few after it, each of what was queued when it began. */
final class PendingCallbacks {
    /** Node's limit, which keeps a chain of pending callbacks from starving the later phases. */
    private static final int MOST_ROUNDS_AFTER_POLL = 8;

    final TaskRing queue = new TaskRing();
    private final CallbackRunner runner;

    PendingCallbacks(CallbackRunner runner) {
        this.runner = runner;
    }

    void runRound() {
        runner.runBatch(Phase.PENDING, queue, queue.size());
    }

    void runRoundsAfterPoll() {
        for (int round = 0; round < MOST_ROUNDS_AFTER_POLL && !queue.isEmpty(); round++) {
            runRound();
        }
    }
}
