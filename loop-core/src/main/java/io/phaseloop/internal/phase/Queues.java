package io.phaseloop.internal.phase;

import io.phaseloop.internal.thread.LoopThread;

/**
 * The callbacks that wait for their phase and for nothing else. Loop thread only.
 *
 * @param poll what has been posted
 * @param pending the pending phase
 * @param check the check phase
 * @param close the close phase
 */
public record Queues(LoopThread poll, PendingCallbacks pending, Immediates check, CloseCallbacks close) {
    boolean hasWork() {
        return hasWorkAfterPoll() || poll.hasPosted();
    }

    boolean hasWorkAfterPoll() {
        return check.keepsLoopAlive() || pending.size() > 0 || close.size() > 0;
    }
}
