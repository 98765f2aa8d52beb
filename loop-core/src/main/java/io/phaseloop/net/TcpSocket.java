package io.phaseloop.net;

import static io.phaseloop.internal.Checks.notNegative;
import static io.phaseloop.internal.Checks.required;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.phaseloop.PhaseLoop;
import io.phaseloop.TimerHandle;
import io.phaseloop.events.Event;
import io.phaseloop.internal.Log;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.stream.ByteStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketOption;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One TCP connection: Node's {@code net.Socket}. {@link ByteStream} has its reading half.
 *
 * <p>It closes once both sides have ended, when it fails, or when it is destroyed. When the loop closes, it sends what
 * it has accepted and then closes. A failed connect is an {@link #ERROR} in the pending phase. {@code TCP_NODELAY} is on.
 *
 * <p>It belongs to its loop's thread, unless a method says "any thread".
 */
public final class TcpSocket extends ByteStream {
    /** A client's connection is made. In the poll phase. */
    public static final Event<@Nullable Void> CONNECT = Event.named("connect");

    /** A write returned false, and all data has since been sent. In the poll or pending phase. */
    public static final Event<@Nullable Void> DRAIN = Event.named("drain");

    /** After {@link #end()}, all data has been sent and the peer has been told. By nextTick. */
    public static final Event<@Nullable Void> FINISH = Event.named("finish");

    /** The socket has been idle for as long as {@link #setTimeout} says. It stays open. In the timers phase. */
    public static final Event<@Nullable Void> TIMEOUT = Event.named("timeout");

    private static final long LINGER_MILLIS = 2000;

    private final LoopPort port;
    private final String description;
    private final Sender sender = new Sender(this);
    private final @Nullable TcpServer server;

    /** Null unless connecting. */
    private @Nullable Connector connector;

    /** Null before the connection is made, and once the socket is destroyed. */
    private @Nullable Wire wire;

    private @Nullable InetSocketAddress localAddress;
    private @Nullable InetSocketAddress remoteAddress;
    private @Nullable TimerHandle idleTimer;
    private @Nullable TimerHandle lingerTimer;
    private @Nullable Throwable connectFailure;
    private boolean referenced = true;
    private boolean halfOpenAllowed;
    private boolean peerEnded;
    private boolean endEmitted;

    /** As in Node, a client that is paused when it connects reads nothing before it is first resumed. */
    private boolean readingBegun;

    /** Only sending what it had accepted, and closing after that. Input is read and dropped, lest both sides wait. */
    private boolean windingDown;

    private TcpSocket(PhaseLoop loop, String description, @Nullable TcpServer server) {
        super(loop);
        this.port = LoopPort.of(loop);
        this.description = description;
        this.server = server;
    }

    /** Connects to a port of 127.0.0.1. */
    public static TcpSocket connect(PhaseLoop loop, int port) {
        return connect(loop, port, Endpoint.LOOPBACK);
    }

    /**
     * Starts to connect, and returns a socket that already takes writes. {@link #CONNECT} or {@link #ERROR} follows. A
     * name is looked up on the offload executor, and its addresses are tried in turn.
     */
    public static TcpSocket connect(PhaseLoop loop, int port, String host) {
        LoopPort.of(required(loop, "connect", "loop")).checkThread("connect");
        Endpoint target = Endpoint.checked("connect", host, port, 1);
        TcpSocket socket = new TcpSocket(loop, "socket to " + target, null);
        socket.connector = new Connector(socket, target);
        loop.nextTick(socket.connector::start);
        return socket;
    }

    /** Like {@link #connect(PhaseLoop, int, String)}, with a listener for {@link #CONNECT}. */
    public static TcpSocket connect(PhaseLoop loop, int port, String host, Consumer<? super TcpSocket> onConnect) {
        required(onConnect, "connect", "callback");
        TcpSocket socket = connect(loop, port, host);
        socket.once(CONNECT, none -> onConnect.accept(socket));
        return socket;
    }

    static TcpSocket accepted(TcpServer server, SocketChannel channel) throws IOException {
        Endpoint peer = Endpoint.of((InetSocketAddress) channel.getRemoteAddress());
        TcpSocket socket = new TcpSocket(server.loop(), "socket from " + peer + " on port " + server.port(), server);
        try {
            socket.attach(new Wire(server.loop(), socket.description, channel, socket::ready));
        } catch (IOException e) {
            socket.destroy();
            throw e;
        }
        return socket;
    }

    /**
     * Sends the data, now or when there is room. The array may be reused at once. Returns false if 64 KiB or more are
     * waiting: the data is still accepted, but wait for {@link #DRAIN} before writing more.
     *
     * <p>After {@link #end()} a write is refused with an {@link #ERROR}, and the socket closes once the earlier data is
     * sent. On a destroyed socket it is refused with no event. A refused write returns false.
     */
    public boolean write(byte[] data) {
        return accept(required(data, "write", "data"), null);
    }

    /**
     * Like {@link #write(byte[])}. The callback gets null once the system has the data, or else the failure: by nextTick
     * if that is known at once, otherwise in the poll, pending or close phase.
     */
    public boolean write(byte[] data, Consumer<@Nullable Throwable> callback) {
        return accept(required(data, "write", "data"), required(callback, "write", "callback"));
    }

    /** Like {@link #write(byte[])}, in UTF-8. */
    public boolean write(String text) {
        return write(required(text, "write", "text").getBytes(UTF_8));
    }

    /** Like {@link #write(byte[], Consumer)}, in UTF-8. */
    public boolean write(String text, Consumer<@Nullable Throwable> callback) {
        return write(required(text, "write", "text").getBytes(UTF_8), callback);
    }

    /** Sends what was written, then tells the peer that no more will come. {@link #FINISH} follows. Reading goes on. */
    public void end() {
        port.checkThread("end");
        sender.end();
    }

    /** Writes the data, then ends. */
    public void end(byte[] data) {
        write(data);
        end();
    }

    /** Writes the text in UTF-8, then ends. */
    public void end(String text) {
        write(text);
        end();
    }

    /** How many accepted bytes are waiting to be sent. */
    public long writableLength() {
        port.checkThread("writableLength");
        return sender.waitingBytes();
    }

    /** Whether the socket stays writable after {@link #END}, until {@link #end()}. By default it ends by itself. */
    public TcpSocket allowHalfOpen(boolean allowed) {
        port.checkThread("allowHalfOpen");
        halfOpenAllowed = allowed;
        return this;
    }

    /** Emits {@link #TIMEOUT} when nothing has been read or written for this long. Zero turns that off. */
    public TcpSocket setTimeout(Duration idle) {
        port.checkThread("setTimeout");
        notNegative(idle, "setTimeout");
        stopIdleTimer();
        if (!idle.isZero() && !isDestroyed()) {
            withCreationValues(() ->
                    idleTimer = loop().setTimeout(() -> emit(TIMEOUT), idle).unref());
        }
        return this;
    }

    /** Like {@link #setTimeout(Duration)}. */
    public TcpSocket setTimeout(long idleMillis) {
        return setTimeout(Duration.ofMillis(idleMillis));
    }

    /**
     * Sets an option such as {@code SO_KEEPALIVE}: now, or once connected. If the system refuses it, the socket fails
     * with that {@link #ERROR}.
     */
    public <T> TcpSocket setOption(SocketOption<T> option, T value) {
        port.checkThread("setOption");
        required(option, "setOption", "option");
        required(value, "setOption", "value");
        try {
            if (wire != null) {
                wire.channel.setOption(option, value);
            } else if (connector != null) {
                connector.whenConnected(() -> setOption(option, value));
            }
        } catch (IOException | UnsupportedOperationException | IllegalArgumentException e) {
            destroy(Endpoint.explain("Could not set " + option + " on " + this, e));
        }
        return this;
    }

    /** Makes the open socket keep the loop alive, as it does at first. */
    public TcpSocket ref() {
        return setReferenced("ref", true);
    }

    /** Lets the loop end while the socket is open, though not while it is connecting or has data to send. */
    public TcpSocket unref() {
        return setReferenced("unref", false);
    }

    /** Whether the socket is set to keep the loop alive. */
    public boolean hasRef() {
        port.checkThread("hasRef");
        return referenced;
    }

    /** This side's address, or null if the socket has never connected. */
    public @Nullable InetSocketAddress localAddress() {
        port.checkThread("localAddress");
        return localAddress;
    }

    /** The peer's address, or null if the socket has never connected. */
    public @Nullable InetSocketAddress remoteAddress() {
        port.checkThread("remoteAddress");
        return remoteAddress;
    }

    /** Such as {@code socket to 127.0.0.1:8080}. Any thread. */
    @Override
    public String toString() {
        return description;
    }

    @Override
    protected void pull() {
        readingBegun = true;
        updateInterest();
    }

    @Override
    protected void afterEnd() {
        endEmitted = true;
        if (sender.isFinished()) {
            destroy();
        } else if (!halfOpenAllowed) {
            loop().nextTick(sender::end);
        }
    }

    @Override
    protected void loopClosing() {
        windDown();
    }

    @Override
    protected void loopEnded() {
        long unsent = sender.waitingBytes();
        if (unsent > 0) {
            Log.warn(loop() + " ended while " + this + " had " + unsent + " accepted byte(s) still to send.");
        }
    }

    @Override
    protected void release(@Nullable Throwable cause) {
        Wire closing = wire;
        wire = null;
        if (closing != null) {
            closing.beginClosing();
        }
        if (connector != null) {
            connector.abandon();
            connector = null;
        }
        stopIdleTimer();
        if (lingerTimer != null) {
            lingerTimer.cancel();
        }
        if (server != null) {
            server.connectionClosed();
        }
        List<Outbox.Write> lost = sender.abandon();
        queueClose(() -> {
            if (closing != null) {
                Watches.close(loop(), closing.watch);
            }
            if (!lost.isEmpty()) {
                Throwable known = cause == null ? connectFailure : cause;
                sender.callBack(lost, known == null ? sender.refusal("it was destroyed first.") : known);
            }
        });
    }

    @Nullable
    Wire wire() {
        return wire;
    }

    /** The poll phase's callback. */
    void ready(int operations) {
        boolean readable = (operations & SelectionKey.OP_READ) != 0;
        if (connector != null) {
            connector.ready();
        } else if (!readable) {
            flush();
        } else {
            if ((operations & SelectionKey.OP_WRITE) != 0) {
                // A callback of its own, so that the drain comes between DATA and the write callbacks.
                loop().queuePendingCallback(this::flush);
            }
            read();
        }
    }

    void connected(Wire made, Runnable configure) {
        connector = null;
        attach(made);
        markActive();
        configure.run();
        if (!isDestroyed()) {
            guard(() -> emit(CONNECT));
            sender.flush();
        }
    }

    /** Fails with an error in this very callback, rather than by nextTick. */
    void failNow(Throwable cause) {
        if (!isDestroyed()) {
            connectFailure = cause;
            destroy();
            emitError(cause);
        }
    }

    void allSent() {
        updateInterest();
        if (windingDown && port.isCut()) {
            windDown();
        }
    }

    void finished() {
        if (windingDown && !isDestroyed()) {
            lingerIfFinished();
        } else if (!isDestroyed()) {
            guard(() -> emit(FINISH));
            if (endEmitted) {
                destroy();
            }
        }
    }

    void updateInterest() {
        if (wire != null) {
            boolean reads = !peerEnded && (windingDown || (readingBegun && hasRoom()));
            wire.watch.interestOps(
                    (reads ? SelectionKey.OP_READ : 0) | (sender.hasWaitingWrites() ? SelectionKey.OP_WRITE : 0));
        }
    }

    void queuePending(Runnable callback) {
        withCreationValues(() -> loop().queuePendingCallback(callback));
    }

    void guarded(Runnable usersCode) {
        guard(usersCode);
    }

    private void attach(Wire made) {
        wire = made;
        readingBegun |= !isPaused();
        localAddress = (InetSocketAddress) made.channel.socket().getLocalSocketAddress();
        remoteAddress = (InetSocketAddress) made.channel.socket().getRemoteSocketAddress();
        setReferenced("connect", referenced);
        updateInterest();
    }

    private boolean accept(byte[] data, @Nullable Consumer<@Nullable Throwable> callback) {
        port.checkThread("write");
        if (sender.isOpen() && !windingDown && !isDestroyed()) {
            markActive();
            return sender.write(data, callback);
        }
        if (isDestroyed() || windingDown) {
            sender.callBackByTick(callback, sender.refusal("it is closed."));
            return false;
        }
        IOException failure = sender.refusal(
                endEmitted && !halfOpenAllowed
                        ? "write after end. The peer has ended, and with it this side. To answer later, use allowHalfOpen(true)."
                        : "write after end. Write everything before calling end().");
        sender.callBackByTick(callback, failure);
        withCreationValues(() -> loop().nextTick(() -> emitError(failure)));
        windingDown = true;
        updateInterest();
        lingerIfFinished();
        return false;
    }

    /** A peer that sends to a closed socket resets it, and loses what it has not yet read. So it gets time to end. */
    private void lingerIfFinished() {
        if (sender.isFinished() && peerEnded) {
            destroy();
        } else if (sender.isFinished()) {
            lingerTimer = loop().setTimeout(this::destroy, LINGER_MILLIS).unref();
        }
    }

    private void read() {
        byte[] chunk;
        try {
            chunk = Objects.requireNonNull(wire).read();
        } catch (IOException e) {
            destroy(Endpoint.explain("Could not read from " + this, e));
            return;
        }
        markActive();
        if (chunk == null) {
            peerEnded = true;
            updateInterest();
            if (!windingDown) {
                pushEnd();
                endIfEmpty();
            } else {
                lingerIfFinished();
            }
        } else if (chunk.length > 0 && !windingDown) {
            push(chunk);
            if (!hasRoom()) {
                updateInterest();
            }
        }
    }

    private void flush() {
        markActive();
        sender.flush();
    }

    private void windDown() {
        windingDown = true;
        if (sender.hasWaitingWrites()) {
            updateInterest();
            return;
        }
        if (wire != null) {
            wire.skipInput();
        }
        destroy();
    }

    private TcpSocket setReferenced(String method, boolean wanted) {
        port.checkThread(method);
        referenced = wanted;
        if (wire != null) {
            Watches.setReferenced(wire.watch, wanted);
        }
        return this;
    }

    private void markActive() {
        if (idleTimer != null) {
            idleTimer.refresh();
        }
    }

    private void stopIdleTimer() {
        if (idleTimer != null) {
            idleTimer.cancel();
            idleTimer = null;
        }
    }
}
