package io.phaseloop.conformance;

import io.phaseloop.PhaseLoop;
import io.phaseloop.net.TcpServer;
import io.phaseloop.net.TcpSocket;
import java.net.StandardSocketOptions;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A script for a socket. Its peer is on the same loop and acts only at the start of a step. Linux's loopback delivers
 * within the call that sends, so no order depends on another thread or on the clock.
 */
final class SocketScript extends StreamScript {
    private static final int FLOOD_BYTES = 6_000_001;
    private static final int QUIET_TURNS = 12;

    private final boolean isClient;
    private @Nullable TcpServer server;

    /** Null if the subject was destroyed before it connected. */
    private @Nullable TcpSocket peer;

    private boolean firstStep = true;
    private boolean flooded;
    private boolean ended;

    SocketScript(Op first, List<Op> steps) {
        super(first, steps);
        this.isClient = first.kind().equals("client");
    }

    @Override
    List<String> run() {
        PhaseLoop.run(loop -> {
            TcpServer listener = new TcpServer(loop, isClient ? this::adoptPeer : this::beginWith);
            server = listener;
            int port = local.call("listen", () -> listener.listen(0)).port();
            loop.setImmediate(() -> {
                if (isClient) {
                    local.run("new", () -> beginWith(TcpSocket.connect(loop, port)));
                } else {
                    adoptPeer(TcpSocket.connect(loop, port));
                }
            });
            settle(loop, 0);
        });
        return trace();
    }

    @Override
    void perform(Op op) {
        switch (op.kind()) {
            case "ref" -> socket().ref();
            case "unref" -> socket().unref();
            case "allowHalfOpen" -> allowHalfOpen();
            case "flood" -> flood(op);
            case "closeServer" -> closeServer(op);
            case "peerRead", "peerWrite", "peerEnd", "peerReset" -> performOnPeer(op);
            default -> super.perform(op);
        }
    }

    @Override
    void destroy(Op op) {
        if (!(firstStep && isClient && socket().writableLength() > 0)) {
            super.destroy(op);
        }
    }

    private TcpSocket socket() {
        return (TcpSocket) subject();
    }

    private TcpServer server() {
        return Objects.requireNonNull(server);
    }

    private void beginWith(TcpSocket socket) {
        socket.on(TcpSocket.END, none -> ended = true);
        begin(socket);
    }

    private void adoptPeer(TcpSocket socket) {
        peer = socket.allowHalfOpen(true);
        socket.on(TcpSocket.ERROR, expected -> {});
        socket.resume();
    }

    private void allowHalfOpen() {
        if (!ended) {
            socket().allowHalfOpen(true);
        }
    }

    private void flood(Op op) {
        if (!flooded && !firstStep && !socket().isDestroyed() && peer != null && !peer.isDestroyed()) {
            flooded = true;
            peer.pause();
            write(op, FLOOD_BYTES);
        }
    }

    private void closeServer(Op op) {
        if (server().isListening()) {
            server().close(() -> heard("server close", op.id(), List.of()));
        }
    }

    private void performOnPeer(Op op) {
        if (peer != null && op.kind().equals("peerRead")) {
            peer.resume();
        } else if (peer != null && peer.isWritable()) {
            switch (op.kind()) {
                case "peerWrite" -> peer.write(new byte[op.number("bytes")]);
                case "peerEnd" -> peer.end();
                default -> peer.setOption(StandardSocketOptions.SO_LINGER, 0).destroy();
            }
        }
    }

    private void settle(PhaseLoop loop, int quietTurns) {
        loop.setImmediate(() -> {
            if (quietTurns < QUIET_TURNS) {
                settle(loop, isDraining() ? 0 : quietTurns + 1);
                return;
            }
            firstStep = false;
            if (hasSteps()) {
                nextStep();
                settle(loop, 0);
            } else {
                finish(loop);
            }
        });
    }

    private boolean isDraining() {
        return peer != null
                && subject != null
                && !peer.isPaused()
                && !peer.isDestroyed()
                && !socket().isDestroyed()
                && peer.bytesRead() < socket().bytesWritten();
    }

    /** Only a loop that the subject keeps alive fires an unref'd interval three times. */
    private void finish(PhaseLoop loop) {
        logState();
        if (!flooded) {
            log("peer read " + (peer == null ? 0 : peer.bytesRead()));
        }
        if (peer != null) {
            peer.unref();
        }
        server().unref();
        loop.onceBeforeExit(() -> logLast("dry"));
        AtomicInteger firings = new AtomicInteger();
        Runnable probe = () -> {
            if (firings.incrementAndGet() == 3) {
                logLast("alive");
                socket().destroy();
            }
        };
        loop.setInterval(probe, 1).unref();
    }
}
