package io.phaseloop;

import io.phaseloop.internal.ChannelOwner;
import io.phaseloop.internal.TaskRing;
import java.io.IOException;
import java.nio.channels.CancelledKeyException;
import java.nio.channels.SelectionKey;
import java.util.function.IntConsumer;

/**
 * A channel that the poll phase watches, from {@link PhaseLoop#watch}. It keeps the loop alive until it is cancelled or
 * unref'd, or the channel is closed. The loop sees a close on its own thread by the next poll phase, and one on another
 * thread within a second. Only {@link #cancel()} may be called off the loop's thread.
 */
public final class ChannelWatch {
    private final Engine engine;
    private final SelectionKey key;
    private final KeepAlive hold;
    private final Runnable callback;
    private final Runnable dispatch = this::dispatch;
    private boolean queued;
    private int readyOps;

    ChannelWatch(Engine engine, SelectionKey key, String description, IntConsumer onReady) {
        this.engine = engine;
        this.key = key;
        this.hold = engine.holds.acquire(description, Holds.Kind.KEEP_ALIVE);
        this.callback = engine.binder.bind(description, () -> onReady.accept(readyOps));
        key.attach(this);
        if (!(onReady instanceof ChannelOwner)) {
            engine.channels.exposed.add(this);
        }
    }

    /** Sets the {@link SelectionKey} operations to wait for. Does nothing once the watch is cancelled. */
    public void interestOps(int ops) {
        engine.checkThread("interestOps");
        try {
            key.interestOps(ops);
        } catch (CancelledKeyException over) {
            // Asking first would race with a close on another thread.
        }
    }

    /** Makes the watch keep the loop alive, as it does at first. */
    public ChannelWatch ref() {
        hold.ref();
        return this;
    }

    /** Lets the loop end while the channel is still watched. The loop then closes it. */
    public ChannelWatch unref() {
        hold.unref();
        return this;
    }

    /** Whether the watch is set to keep the loop alive. */
    public boolean hasRef() {
        return hold.hasRef();
    }

    /** Stops watching, and leaves the channel open. Any thread: off the loop the call is posted to the poll phase. */
    public void cancel() {
        engine.runOrDeliver(() -> {
            key.cancel();
            hold.close();
            engine.channels.exposed.remove(this);
        });
    }

    /**
     * Stops watching and closes the channel. Its descriptor and its port are free when this returns. That costs a call
     * of the selector, which serves all watches that are already cancelled: to close many, cancel them all first.
     */
    public void closeChannel() throws IOException {
        engine.checkThread("closeChannel");
        cancel();
        if (key.channel().isRegistered()) {
            engine.channels.flushCancelled();
        }
        key.channel().close();
    }

    boolean isOver() {
        return !key.isValid();
    }

    void selected(TaskRing ready) {
        if (!queued) {
            queued = true;
            ready.add(dispatch);
        }
    }

    private void dispatch() {
        queued = false;
        // An earlier callback of this phase may have cancelled the watch, or withdrawn its interest.
        readyOps = isOver() ? 0 : wantedOps();
        if (readyOps != 0) {
            callback.run();
        }
        if (isOver()) {
            cancel();
        }
    }

    private int wantedOps() {
        try {
            return key.readyOps() & key.interestOps();
        } catch (CancelledKeyException closedByAnotherThread) {
            return 0;
        }
    }
}
