package io.phaseloop.net;

import static io.phaseloop.internal.Checks.notNegative;
import static io.phaseloop.internal.Checks.required;

import io.phaseloop.PhaseLoop;
import io.phaseloop.events.Event;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.stream.ByteSink;
import io.phaseloop.stream.ByteStream;
import io.phaseloop.stream.internal.ForeignEvents;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketOption;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One TCP connection: Node's {@code net.Socket}. {@link ByteStream} has its reading half, and {@link ByteSink} its
 * writing half. {@link #end()} tells the peer that no more will come, and reading goes on.
 *
 * <p>It closes once both sides have ended, when it fails, or when it is destroyed. When the loop closes, it sends what
 * it has accepted and then closes. A failed connect is an {@link #ERROR} in the pending phase. {@code TCP_NODELAY} is on.
 *
 * <p>It belongs to its loop's thread, unless a method says "any thread".
 */
public final class TcpSocket extends ByteStream implements ByteSink {
    /** A client's connection is made. In the poll phase. */
    public static final Event<@Nullable Void> CONNECT = Event.named("connect");

    /** The socket has been idle for as long as {@link #setTimeout} says. It stays open. In the timers phase. */
    public static final Event<@Nullable Void> TIMEOUT = Event.named("timeout");

    private static final ForeignEvents OF_SERVERS =
            new ForeignEvents("a TcpServer", TcpServer.LISTENING, TcpServer.CONNECTION);

    private final LoopPort port;
    private final String description;
    private final @Nullable TcpServer server;
    private final IdleTimeout idle = new IdleTimeout(this);
    private final Receiver receiver = new Receiver(this, idle);
    private final Sender sender = new Sender(this, idle);

    /** Null unless connecting. */
    private @Nullable Connector connector;

    /** Null before the connection is made, and once the socket is destroyed. */
    private @Nullable Wire wire;

    private @Nullable InetSocketAddress localAddress;
    private @Nullable InetSocketAddress remoteAddress;
    private boolean halfOpenAllowed;
    private boolean endEmitted;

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
     * name is looked up off the loop, and its addresses are tried in turn.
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

    /** Takes over the channel, and closes it if it is of no use. */
    static TcpSocket accepted(TcpServer server, SocketChannel channel) throws IOException {
        Endpoint peer = Endpoint.of((InetSocketAddress) channel.getRemoteAddress());
        String description = "socket from " + peer + " on port " + server.port();
        Wire wire = new Wire(server.loop(), description, channel, unclaimed -> {});
        TcpSocket socket = new TcpSocket(server.loop(), description, server);
        socket.attach(wire);
        socket.pull();
        return socket;
    }

    @Override
    public boolean write(byte[] data) {
        return sender.side.write(data, null);
    }

    @Override
    public boolean write(byte[] data, Consumer<@Nullable Throwable> callback) {
        return sender.side.write(data, required(callback, "write", "callback"));
    }

    @Override
    public void end() {
        sender.side.end();
    }

    /** Ends, drops further input, and closes after {@link #FINISH}: Node's {@code destroySoon}. Any thread. */
    @Override
    public void close() {
        runOnLoop(() -> {
            end();
            receiver.discardFromNowOn();
            sender.side.closeWhenSent();
        });
    }

    @Override
    public long writableLength() {
        return sender.side.waitingBytes();
    }

    @Override
    public boolean isWritable() {
        return sender.side.isWritable();
    }

    @Override
    public long bytesWritten() {
        return sender.side.acceptedBytes();
    }

    /** Whether the socket stays writable after {@link #END}, until {@link #end()}. By default it ends by itself. */
    public TcpSocket allowHalfOpen(boolean allowed) {
        port.checkThread("allowHalfOpen");
        halfOpenAllowed = allowed;
        return this;
    }

    /** Emits {@link #TIMEOUT} when nothing has been read or written for this long. Zero turns that off. */
    public TcpSocket setTimeout(Duration idleTime) {
        port.checkThread("setTimeout");
        notNegative(idleTime, "setTimeout");
        idle.stop();
        if (!idleTime.isZero() && !isDestroyed()) {
            idle.start(idleTime);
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
                wire.setOption(option, value);
            } else if (connector != null) {
                connector.whenConnected(() -> setOption(option, value));
            }
        } catch (IOException | UnsupportedOperationException | IllegalArgumentException e) {
            destroy(Endpoint.explain("Could not set " + option + " on " + this, e));
        }
        return this;
    }

    /** Makes the socket keep the loop alive while it is reading, as it does at first. */
    public TcpSocket ref() {
        port.checkThread("ref");
        receiver.setReferenced(true);
        return this;
    }

    /** Lets the loop end while the socket is reading, though not while it is connecting or has data to send. */
    public TcpSocket unref() {
        port.checkThread("unref");
        receiver.setReferenced(false);
        return this;
    }

    /** Whether the socket is set to keep the loop alive. */
    public boolean hasRef() {
        port.checkThread("hasRef");
        return receiver.isReferenced();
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
    protected void listenerAdded(Event<?> event) {
        OF_SERVERS.refuse(this, event);
        super.listenerAdded(event);
    }

    @Override
    protected void pull() {
        receiver.setWanted(true);
    }

    @Override
    protected void subscribed() {
        receiver.setSubscribed(!endEmitted);
    }

    @Override
    protected void afterEnd() {
        endEmitted = true;
        receiver.setSubscribed(false);
        if (endsWithPeer() && isWritable()) {
            loop().nextTick(this::end);
        }
        closeIfBothEnded();
    }

    @Override
    protected void loopClosing() {
        if (connector != null && writableLength() == 0) {
            destroy();
        } else {
            receiver.discardFromNowOn();
            sender.side.closeAtEndOfTurn();
        }
    }

    @Override
    protected void loopEnded() {
        sender.side.logUnsent();
    }

    @Override
    protected void release(@Nullable Throwable cause) {
        Wire last = connector == null ? wire : connector.abandon();
        if (wire != null && sender.side.isComplete() && writableLength() == 0) {
            wire.linger.close();
        } else if (wire != null) {
            wire.close();
        }
        wire = null;
        connector = null;
        idle.stop();
        sender.side.destroyed(cause);
        if (server != null) {
            server.connectionClosed();
        }
        queueClose(last == null ? () -> {} : last::freeIfClosed);
        // The close phase runs the newest first.
        sender.queueGivingUp();
    }

    void connected(Wire made, Runnable configure) {
        connector = null;
        attach(made);
        idle.restart();
        configure.run();
        if (!isDestroyed()) {
            guard(() -> emit(CONNECT));
            sender.connected();
            // As in Node, a client that is paused by now reads nothing before it is first resumed.
            if (!isPaused()) {
                pull();
            }
        }
    }

    /** A chunk has arrived or, for null, the peer has ended. */
    void received(byte @Nullable [] chunk) {
        if (chunk == null) {
            pushEnd();
            endIfEmpty();
        } else if (chunk.length > 0) {
            push(chunk);
            receiver.setWanted(hasRoom());
        }
    }

    /** Fails with an error in this very callback, rather than by nextTick. */
    void failNow(Throwable cause) {
        if (!isDestroyed()) {
            destroy(cause);
            emitError(cause);
        }
    }

    /** Tells of the failure at once, since the peer decides how long the waiting data takes. */
    void failWhileSending(Throwable cause) {
        queueError(cause);
        receiver.discardFromNowOn();
    }

    void closeIfBothEnded() {
        if (endEmitted && sender.side.isFinished()) {
            destroy();
        }
    }

    boolean endsWithPeer() {
        return endEmitted && !halfOpenAllowed && !isPipedIntoItself();
    }

    private void attach(Wire made) {
        wire = made;
        localAddress = (InetSocketAddress) made.channel.socket().getLocalSocketAddress();
        remoteAddress = (InetSocketAddress) made.channel.socket().getRemoteSocketAddress();
        made.handOver(this::ready);
        made.linger.enlist();
        sender.attach(made);
        receiver.attach(made);
    }

    /** The poll phase's callback. */
    private void ready(int operations) {
        if ((operations & SelectionKey.OP_READ) == 0) {
            sender.flush();
            return;
        }
        if ((operations & SelectionKey.OP_WRITE) != 0) {
            // A callback of its own, so that the drain comes between DATA and the write callbacks.
            loop().queuePendingCallback(sender::flush);
        }
        receiver.read();
    }
}
