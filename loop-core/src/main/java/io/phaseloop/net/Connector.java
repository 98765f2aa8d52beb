package io.phaseloop.net;

import io.phaseloop.Settled;
import io.phaseloop.spi.IoPort;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Resolves a client socket's host, and tries its addresses in turn until one accepts. Loop thread only. */
final class Connector {
    private final TcpSocket socket;
    private final Endpoint target;
    private final List<Runnable> settings = new ArrayList<>();
    private Iterator<InetSocketAddress> untried = Collections.emptyIterator();
    private @Nullable Wire attempt;
    private @Nullable IOException firstFailure;

    Connector(TcpSocket socket, Endpoint target) {
        this.socket = socket;
        this.target = target;
    }

    void start() {
        if (!socket.isDestroyed()) {
            target.resolve(IoPort.of(socket.loop()), this::resolved);
        }
    }

    /** The poll phase has seen the attempt succeed or fail. */
    private void ready() {
        Wire wire = Objects.requireNonNull(attempt);
        try {
            if (!wire.channel.finishConnect()) {
                return;
            }
        } catch (IOException e) {
            failed(e, true);
            return;
        }
        wire.watchFor(SelectionKey.OP_CONNECT | SelectionKey.OP_WRITE, false);
        socket.connected(wire, () -> settings.forEach(Runnable::run));
    }

    void whenConnected(Runnable setting) {
        settings.add(setting);
    }

    /** Closes the latest attempt, if there is one, and returns it. */
    @Nullable
    Wire abandon() {
        if (attempt != null) {
            attempt.close();
        }
        return attempt;
    }

    private void resolved(Settled<List<InetSocketAddress>> addresses) {
        if (addresses instanceof Settled.Rejected<?> rejected) {
            socket.destroy(explain(rejected.reason()));
        } else if (!socket.isDestroyed()) {
            untried = addresses.getOrThrow().iterator();
            tryNext();
        }
    }

    private void tryNext() {
        InetSocketAddress address = untried.next();
        try {
            SocketChannel channel = SocketChannel.open(Endpoint.familyOf(address));
            Wire wire = new Wire(socket.loop(), socket.toString(), channel, operations -> ready());
            attempt = wire;
            // Even a connection that is made at once is announced by the poll phase.
            wire.watchFor(channel.connect(address) ? SelectionKey.OP_WRITE : SelectionKey.OP_CONNECT, true);
        } catch (IOException | UnsupportedOperationException e) {
            failed(e, e instanceof ConnectException);
        }
    }

    private void failed(Exception cause, boolean fromNetwork) {
        abandon();
        if (firstFailure == null) {
            firstFailure = explain(cause);
        } else {
            firstFailure.addSuppressed(cause);
        }
        IOException failure = firstFailure;
        if (untried.hasNext()) {
            tryNext();
        } else if (fromNetwork) {
            socket.loop().queuePendingCallback(() -> socket.failNow(failure));
        } else {
            socket.destroy(failure);
        }
    }

    private IOException explain(Throwable cause) {
        return Endpoint.explain("Could not connect to " + target, cause);
    }
}
