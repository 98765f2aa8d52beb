package io.phaseloop.net;

import io.phaseloop.KeepAlive;
import io.phaseloop.spi.CallContext;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.stream.internal.Batch;
import io.phaseloop.stream.internal.Outlet;
import io.phaseloop.stream.internal.WritableSide;
import java.io.IOException;
import java.net.SocketException;
import java.nio.channels.SelectionKey;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The writing half of a socket: puts the batches of its writable side on the wire. Loop thread only. */
final class Sender implements Outlet {
    final WritableSide side;
    private final TcpSocket socket;
    private final LoopPort port;
    private final IdleTimeout idle;

    /** Null until the connection is made. */
    private @Nullable Wire wire;

    private @Nullable Stall stall;
    private boolean shutsDownOnConnect;

    /** A batch that waits for the connection or for room. It keeps the loop alive, even one that is closing. */
    private record Stall(Batch batch, KeepAlive work, CallContext context) {}

    Sender(TcpSocket socket, IdleTimeout idle) {
        this.socket = socket;
        this.port = LoopPort.of(socket.loop());
        this.idle = idle;
        this.side = new WritableSide(socket, this);
        side.start();
    }

    void attach(Wire made) {
        wire = made;
    }

    /** The listeners of CONNECT have run: goes on with what was asked for before. */
    void connected() {
        Stall early = stall;
        if (early != null) {
            stall = new Stall(early.batch(), early.work(), port.captureContext());
            flush();
        } else if (shutsDownOnConnect) {
            shutDown();
        }
    }

    @Override
    public boolean send(Batch batch) throws IOException {
        if (wire != null) {
            idle.restart();
            if (put(wire, batch)) {
                return true;
            }
        }
        KeepAlive work = port.beginWork("unsent data of " + socket);
        stall = new Stall(batch.keep(), work, port.captureContext());
        return false;
    }

    /** The wire has room again. */
    void flush() {
        if (stall == null || socket.isDestroyed()) {
            return;
        }
        try {
            if (put(Objects.requireNonNull(wire), stall.batch())) {
                idle.restart();
                complete(null);
            }
        } catch (IOException e) {
            complete(e);
        }
    }

    /** As in Node, the write that was under way when the socket was destroyed fails in a close callback of its own. */
    void queueGivingUp() {
        if (stall != null) {
            socket.loop().queueCloseCallback(() -> complete(side.whyGivenUp()));
        }
    }

    /** As in Node, the system is told in the pending phase. */
    @Override
    public void shutDown() {
        Wire open = wire;
        if (open == null) {
            shutsDownOnConnect = true;
        } else {
            socket.loop().queuePendingCallback(() -> shutDownOutput(open));
        }
    }

    @Override
    public void afterFinish() {
        socket.closeIfBothEnded();
    }

    @Override
    public IOException refusal(String why) {
        return new SocketException("Could not write to " + socket + ": " + why);
    }

    @Override
    public String adviceAfterEnd() {
        return socket.endsWithPeer()
                ? "The peer has ended, and with it this side. To answer later, use allowHalfOpen(true)."
                : Outlet.super.adviceAfterEnd();
    }

    @Override
    public void failing(Throwable cause) {
        socket.failWhileSending(cause);
    }

    private boolean put(Wire open, Batch batch) throws IOException {
        long before = batch.sent();
        boolean whole;
        try {
            whole = batch.writeTo(open::write);
        } catch (IOException e) {
            throw explain(e);
        }
        open.watchFor(SelectionKey.OP_WRITE, !whole);
        if (!whole && batch.sent() > before) {
            idle.noteProgress();
        }
        return whole;
    }

    private void complete(@Nullable Throwable failure) {
        Stall over = Objects.requireNonNull(stall);
        stall = null;
        over.work().close();
        over.context().run(() -> side.completed(failure));
    }

    private void shutDownOutput(Wire open) {
        try {
            if (!socket.isDestroyed()) {
                open.channel.shutdownOutput();
                side.shutDown();
            }
        } catch (IOException e) {
            socket.destroy(explain(e));
        }
    }

    private IOException explain(IOException cause) {
        return Endpoint.explain("Could not write to " + socket, cause);
    }
}
