package io.phaseloop.internal.phase;

import io.phaseloop.Phase;
import io.phaseloop.internal.TaskRing;
import io.phaseloop.internal.run.CallbackRunner;
import io.phaseloop.internal.thread.Inbox;
import java.util.function.Consumer;

/**
 * The poll phase: waits, then runs ready channels, then the completions that were waiting when the wait ended. Loop
 * thread only.
 */
public final class PollPhase {
    /** Bounds one phase, so that other threads cannot starve timers or immediates. */
    private static final int MOST_FROM_INBOX = 1024;

    private static final int NOT_PAUSED = -1;

    private final CallbackRunner runner;
    private final TaskRing completions;
    private final Inbox inbox;
    private final Channels channels;
    private final FollowUps followUps;
    private final Queues queues;
    private final Pace pace;

    /** Code between a driver's advances is a poll callback, so what it queues must wait for the next poll phase. */
    private int completionsAtPause = NOT_PAUSED;

    private int foreignAtPause;
    private int lastForeignCount;

    public PollPhase(
            CallbackRunner runner,
            TaskRing completions,
            Inbox inbox,
            Channels channels,
            FollowUps followUps,
            Queues queues,
            Pace pace) {
        this.runner = runner;
        this.completions = completions;
        this.inbox = inbox;
        this.channels = channels;
        this.followUps = followUps;
        this.queues = queues;
        this.pace = pace;
    }

    public boolean isPaused() {
        return completionsAtPause != NOT_PAUSED;
    }

    /** Returns false if it paused. The next call then carries on with the same phase. */
    public boolean run() {
        runner.enter(Phase.POLL);
        boolean resumed = isPaused();
        if (resumed) {
            runner.drain();
        } else if (isKeepingUpWithAProducer()) {
            pace.backOff();
        }
        int own = resumed ? completionsAtPause : completions.size();
        if (!pace.await(resumed)) {
            foreignAtPause = resumed ? foreignAtPause : inbox.size();
            completionsAtPause = own;
            return false;
        }
        completionsAtPause = NOT_PAUSED;
        // What has arrived during a pause may count as waiting already, unless the pause has queued work that comes
        // first.
        boolean arrivalsWait = resumed && (own < completions.size() || queues.hasWorkAfterPoll());
        int foreign = inbox.isEmpty() ? 0 : Math.min(arrivalsWait ? foreignAtPause : inbox.size(), MOST_FROM_INBOX);
        lastForeignCount = foreign;
        followUps.admit();
        channels.runReady();
        runner.runBatch(Phase.POLL, completions, own);
        for (; foreign > 0; foreign--) {
            Runnable task = inbox.poll();
            if (task != null) {
                runner.run(task);
            }
        }
        followUps.run();
        return true;
    }

    /** Whether another thread seems to be in the midst of a stream of tasks, and the loop has nothing else to do. */
    private boolean isKeepingUpWithAProducer() {
        return lastForeignCount > 1
                && lastForeignCount < MOST_FROM_INBOX
                && completions.isEmpty()
                && !queues.hasWorkAfterPoll();
    }

    /** Ends the inbox for good, and hands over all that was posted. */
    public void dropAll(Consumer<Runnable> dropped) {
        followUps.dropAll(dropped);
        completions.takeAll(dropped);
        while (!inbox.tryEnd()) {
            Runnable task = inbox.poll();
            if (task != null) {
                dropped.accept(task);
            }
        }
    }
}
