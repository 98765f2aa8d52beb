package io.phaseloop.net;

import io.phaseloop.spi.LoopPort;
import java.io.IOException;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The writing half of a socket: from {@code write} to the wire, and from {@code end} to FINISH. Loop thread only. */
final class Sender {
    /** Node's high-water mark. */
    private static final int FULL_BYTES = 64 * 1024;

    private enum State {
        OPEN,
        /** No more writes are accepted, but some may be waiting. */
        ENDING,
        SHUTTING_DOWN,
        FINISHED
    }

    private final TcpSocket socket;
    private State state = State.OPEN;
    private @Nullable Outbox outbox;
    private boolean owesDrain;

    Sender(TcpSocket socket) {
        this.socket = socket;
    }

    boolean isOpen() {
        return state == State.OPEN;
    }

    boolean isFinished() {
        return state == State.FINISHED;
    }

    boolean hasWaitingWrites() {
        return outbox != null;
    }

    long waitingBytes() {
        Outbox waiting = outbox;
        return waiting == null ? 0 : waiting.bytes();
    }

    /** Accepts the data, and returns whether there is room for more. */
    boolean write(byte[] data, @Nullable Consumer<@Nullable Throwable> callback) {
        Wire wire = socket.wire();
        int sent = 0;
        if (wire != null && outbox == null) {
            try {
                sent = wire.write(data);
            } catch (IOException e) {
                IOException failure = explain(e);
                callBackByTick(callback, failure);
                socket.destroy(failure);
                return false;
            }
            if (sent == data.length) {
                callBackByTick(callback, null);
                return true;
            }
        }
        if (outbox == null) {
            outbox = new Outbox(LoopPort.of(socket.loop()).beginWork("unsent data of " + socket));
        }
        outbox.add(data, sent, callback);
        socket.updateInterest();
        owesDrain |= waitingBytes() >= FULL_BYTES;
        return waitingBytes() < FULL_BYTES;
    }

    void end() {
        if (state == State.OPEN) {
            state = State.ENDING;
            shutDownIfSent();
        }
    }

    /** The wire has just connected, or has room again. */
    void flush() {
        Wire wire = socket.wire();
        Outbox waiting = outbox;
        if (wire == null || waiting == null) {
            shutDownIfSent();
            return;
        }
        List<Outbox.Write> finished = new ArrayList<>();
        try {
            waiting.send(wire, finished);
        } catch (IOException e) {
            IOException failure = explain(e);
            List<Outbox.Write> lost = abandon();
            socket.loop().nextTick(() -> callBack(lost, failure));
            socket.destroy(failure);
        }
        if (outbox != null && waiting.isEmpty()) {
            allSent();
        }
        callBack(finished, null);
        shutDownIfSent();
    }

    /** Gives up the waiting writes, whose callbacks the caller then owes. */
    List<Outbox.Write> abandon() {
        Outbox waiting = outbox;
        outbox = null;
        return waiting == null ? List.of() : waiting.close();
    }

    void callBack(List<Outbox.Write> writes, @Nullable Throwable failure) {
        for (Outbox.Write write : writes) {
            socket.guarded(() -> write.callBack(failure));
        }
    }

    void callBackByTick(@Nullable Consumer<@Nullable Throwable> callback, @Nullable Throwable failure) {
        if (callback != null) {
            socket.loop().nextTick(() -> callback.accept(failure));
        }
    }

    IOException refusal(String why) {
        return new SocketException("Could not write to " + socket + ": " + why);
    }

    private void allSent() {
        abandon();
        socket.allSent();
        if (owesDrain && state == State.OPEN && !socket.isDestroyed()) {
            owesDrain = false;
            socket.guarded(() -> socket.emit(TcpSocket.DRAIN));
        }
    }

    /** As in Node, the system is told in the pending phase, and the listeners by the nextTick after that. */
    private void shutDownIfSent() {
        if (state == State.ENDING && outbox == null && socket.wire() != null) {
            state = State.SHUTTING_DOWN;
            socket.queuePending(this::shutDown);
        }
    }

    private void shutDown() {
        Wire wire = socket.wire();
        if (wire == null) {
            return;
        }
        try {
            wire.channel.shutdownOutput();
            socket.loop().nextTick(() -> {
                state = State.FINISHED;
                socket.finished();
            });
        } catch (IOException e) {
            socket.destroy(explain(e));
        }
    }

    private IOException explain(IOException cause) {
        return Endpoint.explain("Could not write to " + socket, cause);
    }
}
