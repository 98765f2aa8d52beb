package io.phaseloop.internal.engine;

import io.phaseloop.LoopMetrics;
import io.phaseloop.internal.bridge.Offloads;
import io.phaseloop.internal.run.Activity;
import io.phaseloop.internal.run.ErrorPolicy;
import io.phaseloop.internal.thread.Inbox;
import io.phaseloop.internal.thread.LoopThread;

/** Gathers the figures from the parts that count them. Any thread. */
record Metrics(Activity activity, Inbox inbox, LoopThread thread, ErrorPolicy errors, Offloads offloads)
        implements LoopMetrics {
    @Override
    public long startNanos() {
        return activity.startNanos();
    }

    @Override
    public long iterations() {
        return activity.iterations();
    }

    @Override
    public double utilization() {
        return activity.utilization();
    }

    @Override
    public long idleNanos() {
        return activity.idleNanos();
    }

    @Override
    public long activeNanos() {
        return activity.activeNanos();
    }

    @Override
    public long timerLatenessNanos() {
        return activity.timerLatenessNanos();
    }

    @Override
    public long maxTimerLatenessNanos() {
        return activity.maxTimerLatenessNanos();
    }

    @Override
    public int inboxDepth() {
        return inbox.size();
    }

    @Override
    public long refusedTasks() {
        return thread.refusalCount();
    }

    @Override
    public long uncaughtErrors() {
        return errors.uncaughtCount();
    }

    @Override
    public int waitingOffloads() {
        return offloads.waitingCount();
    }

    @Override
    public boolean isStalled() {
        return activity.isStalled();
    }
}
