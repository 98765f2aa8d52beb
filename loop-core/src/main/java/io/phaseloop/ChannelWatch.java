package io.phaseloop;

import java.io.IOException;
import java.nio.channels.SelectionKey;

/**
 * A channel that the poll phase watches, from {@link PhaseLoop#watch}. It keeps the loop alive until it is cancelled or
 * unref'd, or the channel is closed. The loop sees a close on its own thread by the next poll phase, and one on another
 * thread within a second. Only {@link #cancel()} may be called off the loop's thread.
 */
public interface ChannelWatch {
    /** Sets the {@link SelectionKey} operations to wait for. Does nothing once the watch is cancelled. */
    void interestOps(int ops);

    /** Makes the watch keep the loop alive, as it does at first. */
    ChannelWatch ref();

    /** Lets the loop end while the channel is still watched. The loop then closes it. */
    ChannelWatch unref();

    /** Whether the watch is set to keep the loop alive. */
    boolean hasRef();

    /** Stops watching, and leaves the channel open. Any thread: no call of the callback begins after this returns. */
    void cancel();

    /**
     * Stops watching and closes the channel. Its descriptor and its port are free when this returns. That costs a call
     * of the selector, which serves all watches that are already cancelled: to close many, cancel them all first.
     */
    void closeChannel() throws IOException;
}
