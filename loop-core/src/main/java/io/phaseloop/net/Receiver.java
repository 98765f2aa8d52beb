package io.phaseloop.net;

import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The reading half of a socket: decides when the wire is read, and so whether it keeps the loop alive. As in Node, one
 * that is not reading does not, since nothing could come of it. Loop thread only.
 */
final class Receiver {
    private final TcpSocket socket;
    private final IdleTimeout idle;

    /** Null until the connection is made. */
    private @Nullable Wire wire;

    private boolean wanted;
    private boolean referenced = true;

    /** A subscriber's demand may come from another thread, so the loop has to wait for it. */
    private boolean subscribed;

    /** The socket is only sending its last data. Input is read and dropped, lest both sides wait. */
    private boolean discarding;

    Receiver(TcpSocket socket, IdleTimeout idle) {
        this.socket = socket;
        this.idle = idle;
    }

    void attach(Wire made) {
        wire = made;
        update();
    }

    void setWanted(boolean more) {
        wanted = more;
        update();
    }

    boolean isReferenced() {
        return referenced;
    }

    void setReferenced(boolean keepsLoopAlive) {
        referenced = keepsLoopAlive;
        update();
    }

    void setSubscribed(boolean waiting) {
        subscribed = waiting;
        update();
    }

    void discardFromNowOn() {
        discarding = true;
        update();
    }

    /** The poll phase has found input, or its end. */
    void read() {
        Wire open = Objects.requireNonNull(wire);
        byte[] chunk;
        try {
            chunk = open.read();
        } catch (IOException e) {
            socket.destroy(Endpoint.explain("Could not read from " + socket, e));
            return;
        }
        idle.restart();
        if (chunk == null) {
            update();
        }
        if (!discarding) {
            socket.received(chunk);
        }
    }

    private void update() {
        if (wire != null && !socket.isDestroyed()) {
            boolean reading = (wanted || discarding) && !wire.hasPeerEnded();
            wire.watchFor(SelectionKey.OP_READ, reading);
            wire.keepLoopAlive(referenced && (reading || subscribed));
        }
    }
}
