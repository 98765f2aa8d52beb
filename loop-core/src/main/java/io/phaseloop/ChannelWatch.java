package io.phaseloop;

import io.phaseloop.internal.TaskRing;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.util.function.IntConsumer;

/**
 * A channel that the poll phase watches, from {@link PhaseLoop#watch}. It keeps the loop alive until it is cancelled or
 * unref'd, or its own callback closes the channel. Anywhere else, close the channel with {@link #closeChannel()}. Only {@link #cancel()} may be called off the loop's thread.
 */
public final class ChannelWatch {
    private final Engine engine;
    private final SelectionKey key;
    private final KeepAlive hold;
    private final IntConsumer onReady;
    private final Runnable callback;
    private final Runnable dispatch = this::dispatch;
    private boolean queued;

    ChannelWatch(Engine engine, SelectionKey key, String description, IntConsumer onReady) {
        this.engine = engine;
        this.key = key;
        this.hold = engine.holds.acquire(description, Holds.Kind.KEEP_ALIVE);
        this.onReady = onReady;
        this.callback = engine.binder.bind(description, this::tellReadyOps);
        key.attach(this);
    }

    /** Sets the {@link SelectionKey} operations to wait for. Does nothing once the watch is cancelled. */
    public void interestOps(int ops) {
        engine.checkThread("interestOps");
        if (key.isValid()) {
            key.interestOps(ops);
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

    void selected(TaskRing ready) {
        if (!queued) {
            queued = true;
            ready.add(dispatch);
        }
    }

    private void dispatch() {
        queued = false;
        // An earlier callback of this phase may have cancelled the watch, or withdrawn its interest.
        if (key.isValid() && wantedOps() != 0) {
            callback.run();
        }
    }

    private void tellReadyOps() {
        try {
            onReady.accept(wantedOps());
        } finally {
            if (!key.isValid()) {
                hold.close();
            }
        }
    }

    private int wantedOps() {
        return key.readyOps() & key.interestOps();
    }
}
