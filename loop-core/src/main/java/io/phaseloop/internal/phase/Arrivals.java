package io.phaseloop.internal.phase;

import io.phaseloop.internal.Parker;
import io.phaseloop.internal.run.CallbackRunner;
import io.phaseloop.internal.thread.Inbox;

/** What can wake a sleeping loop: another thread or a channel. Loop thread only. */
public final class Arrivals {
    private final Inbox inbox;
    private final Channels channels;
    private final CallbackRunner runner;
    private final Parker threadParker;

    public Arrivals(Inbox inbox, Channels channels, CallbackRunner runner, Parker threadParker) {
        this.inbox = inbox;
        this.channels = channels;
        this.runner = runner;
        this.threadParker = threadParker;
    }

    boolean exist() {
        return !inbox.isEmpty() || channels.hasReady();
    }

    /** Collects the channels that are ready or have been closed, without waiting. */
    void selectNow() {
        channels.selectNow();
    }

    /** Sleeps in real time, in the selector only while it has channels. May return early. */
    void sleep(long nanos) {
        inbox.sleep(channels.isEmpty() ? threadParker : channels, nanos);
        runner.checkpoint();
    }

    /** Unwinds the loop if it has been aborted. */
    void checkpoint() {
        runner.checkpoint();
    }

    /** Like a short {@link #sleep}, but keeps the core. */
    void spinOnce() {
        Thread.onSpinWait();
        channels.selectNow();
        runner.checkpoint();
    }
}
