package io.phaseloop;

import io.phaseloop.LoopPort.Admission;
import io.phaseloop.internal.Parker;
import io.phaseloop.internal.TaskRing;

/**
 * The poll phase: waits, then runs ready channels, then the completions that were waiting when the wait ended.
 *
 * <p>The loop's own completions are always older than any in the inbox, so the two queues make one FIFO. Loop thread
 * only, except {@link #offer}.
 */
final class PollPhase {
    /** Bounds one phase, so that other threads cannot starve timers or immediates. */
    private static final int MOST_FROM_INBOX = 1024;

    private static final int NOT_PAUSED = -1;

    final TaskRing completions = new TaskRing();
    private final Engine engine;
    private final CallbackRunner runner;
    private final Inbox inbox;
    private final Channels channels;
    private final Parker threadParker;
    private final Pace pace;

    /** Code between a driver's advances is a poll callback, so what it queues must wait for the next poll phase. */
    private int completionsAtPause = NOT_PAUSED;

    private int foreignAtPause;
    private int lastForeignCount;

    PollPhase(Engine engine, Pace pace) {
        this.engine = engine;
        this.runner = engine.runner;
        this.inbox = engine.inbox;
        this.channels = engine.channels;
        this.threadParker = Parker.of(engine.thread);
        this.pace = pace;
    }

    /** Any thread. Returns false if the task is refused. */
    boolean offer(Runnable task, Admission admission) {
        if (!engine.inLoop()) {
            return inbox.offer(task, admission);
        }
        add(task);
        return true;
    }

    void add(Runnable task) {
        if (inbox.isEmpty() || !inbox.offer(task, Admission.ALWAYS)) {
            completions.add(task);
        }
    }

    boolean hasCompletions() {
        return !completions.isEmpty() || !inbox.isEmpty();
    }

    boolean hasArrivals() {
        return !inbox.isEmpty() || channels.hasReady();
    }

    /** Whether another thread seems to be in the midst of a stream of tasks, and the loop is keeping up with it. */
    boolean isOnAProducersHeels() {
        return lastForeignCount > 1 && lastForeignCount < MOST_FROM_INBOX && completions.isEmpty();
    }

    boolean isPaused() {
        return completionsAtPause != NOT_PAUSED;
    }

    /** Returns false if it paused. The next call then carries on with the same phase. */
    boolean run() {
        runner.enter(Phase.POLL);
        boolean resumed = isPaused();
        if (resumed) {
            runner.drain();
        }
        int own = resumed ? completionsAtPause : completions.size();
        if (!pace.await()) {
            foreignAtPause = resumed ? foreignAtPause : inbox.size();
            completionsAtPause = own;
            return false;
        }
        completionsAtPause = NOT_PAUSED;
        // What has arrived during a pause may count as waiting already, unless the pause has queued work that comes
        // first.
        boolean arrivalsWait = resumed && (own < completions.size() || engine.hasWorkAfterPoll());
        int foreign = Math.min(arrivalsWait ? foreignAtPause : inbox.size(), MOST_FROM_INBOX);
        lastForeignCount = foreign;
        channels.runReady();
        runner.runBatch(Phase.POLL, completions, own);
        for (; foreign > 0; foreign--) {
            Runnable task = inbox.poll();
            if (task != null) {
                runner.run(task);
            }
        }
        return true;
    }

    /** Sleeps in real time, in the selector only while it has channels. May return early. */
    void sleep(long nanos) {
        inbox.sleep(channels.isEmpty() ? threadParker : channels, nanos);
        runner.checkpoint();
    }
}
