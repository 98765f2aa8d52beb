package io.phaseloop.net;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.AsyncLocal;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Registration;
import io.phaseloop.Settled;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import io.phaseloop.spi.CallContext;
import io.phaseloop.spi.CloseNotice;
import io.phaseloop.spi.IoPort;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.stream.internal.ForeignEvents;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Accepts TCP connections: Node's {@code net.Server}. It stops listening when its loop begins to close. As in
 * Node, {@link #CONNECTION} sees the {@link AsyncLocal} values from the call of {@code listen}, and the accepted socket
 * starts with none.
 *
 * <p>It belongs to its loop's thread, unless a method says "any thread".
 */
public final class TcpServer extends EventEmitter implements AutoCloseable {
    /** The server is bound. By nextTick, and so before any {@link #CONNECTION}. */
    public static final Event<@Nullable Void> LISTENING = Event.named("listening");

    /** A client has connected. In the poll phase. */
    public static final Event<TcpSocket> CONNECTION = Event.named("connection");

    /**
     * By nextTick, {@code listen} has failed and may be called again. In the poll phase, accepting has failed, as when
     * descriptors run out: the server says so once, and keeps trying.
     */
    public static final Event<Throwable> ERROR = Event.ERROR;

    /** The server has been closed, and so have all its connections. By nextTick. */
    public static final Event<@Nullable Void> CLOSE = Event.CLOSE;

    private final LoopPort port;

    /** Null unless {@code listen} has been called, and has been neither refused nor undone. */
    private @Nullable Listen listen;

    private @Nullable Acceptor acceptor;
    private int connections;
    private boolean referenced = true;
    private boolean owesClose;

    /** A server that is not listening yet. */
    public TcpServer(PhaseLoop loop) {
        super(required(loop, "new TcpServer", "loop"));
        this.port = LoopPort.of(loop);
        port.checkThread("new TcpServer");
    }

    /** A server that is not listening yet, with a listener for {@link #CONNECTION}. */
    public TcpServer(PhaseLoop loop, Consumer<? super TcpSocket> onConnection) {
        this(loop);
        on(CONNECTION, required(onConnection, "new TcpServer", "callback"));
    }

    /** Listens on 127.0.0.1, which only this machine can reach. Port 0 picks a free port. */
    public TcpServer listen(int port) {
        return listen(port, Endpoint.LOOPBACK);
    }

    /**
     * Listens on the host's address: {@code "0.0.0.0"} for all of IPv4, {@code "::"} for IPv6 as well. {@link #LISTENING}
     * or {@link #ERROR} follows. An IP address is bound before this returns. A name is first looked up off the loop.
     *
     * @throws IllegalStateException if the server is already listening
     */
    public TcpServer listen(int port, String host) {
        this.port.checkThread("listen");
        Endpoint wanted = Endpoint.checked("listen", host, port, 0);
        if (listen != null) {
            throw new IllegalStateException(
                    "listen() was called on " + this + ". Close it first, or create another server.");
        }
        Listen attempt = new Listen(wanted);
        listen = attempt;
        owesClose = false;
        attempt.closeNotice = this.port.retainUntilClose(attempt);
        wanted.resolve(IoPort.of(loop()), attempt::bind);
        return this;
    }

    /** Whether the server is bound. */
    public boolean isListening() {
        port.checkThread("isListening");
        return acceptor != null;
    }

    /**
     * The address that the server is bound to.
     *
     * @throws IllegalStateException if it is not listening
     */
    public InetSocketAddress address() {
        port.checkThread("address");
        if (acceptor == null) {
            throw new IllegalStateException(
                    "The server has no address, because it is not listening. Ask between LISTENING and close().");
        }
        return acceptor.address;
    }

    /** The port of {@link #address()}. */
    public int port() {
        return address().getPort();
    }

    /** How many of the server's connections are open. */
    public int connectionCount() {
        port.checkThread("connectionCount");
        return connections;
    }

    /**
     * Stops accepting and frees the port. Open connections carry on, and {@link #CLOSE} follows the last. Any thread,
     * any number of times: off the loop the call is posted to the poll phase.
     */
    @Override
    public void close() {
        port.runOrDeliver(() -> {
            if (listen != null) {
                stopListening(listen);
                owesClose = true;
                closeIfDrained();
            }
        });
    }

    /** Like {@link #close()}. The callback runs by nextTick once no connection is left, even if it was not listening. */
    public void close(Runnable onClose) {
        port.checkThread("close");
        required(onClose, "close", "callback");
        if (listen == null && !owesClose) {
            loop().nextTick(onClose);
        } else {
            once(CLOSE, none -> onClose.run());
            close();
        }
    }

    /** Makes the listening server keep the loop alive, as it does at first. */
    public TcpServer ref() {
        return setReferenced("ref", true);
    }

    /** Lets the loop end while the server is listening. Its connections still keep the loop alive. */
    public TcpServer unref() {
        return setReferenced("unref", false);
    }

    /** Whether the server is set to keep the loop alive. */
    public boolean hasRef() {
        port.checkThread("hasRef");
        return referenced;
    }

    /** Such as {@code server listening on 127.0.0.1:8080}. */
    @Override
    public String toString() {
        if (acceptor != null) {
            return acceptor.toString();
        }
        return listen == null ? "server that is not listening" : "server about to listen on " + listen.wanted;
    }

    @Override
    protected void listenerAdded(Event<?> event) {
        SocketEvents.ALL.refuse(this, event);
    }

    void adopt(SocketChannel channel) {
        TcpSocket socket;
        AsyncLocal.Snapshot ofListen = AsyncLocal.Snapshot.EMPTY.enter();
        try {
            socket = TcpSocket.accepted(this, channel);
        } catch (IOException resetBeforeAccept) {
            // Some systems refuse to configure such a connection. It is closed, and nobody has heard of it.
            return;
        } finally {
            ofListen.enter();
        }
        connections++;
        emit(CONNECTION, socket);
    }

    void connectionClosed() {
        connections--;
        closeIfDrained();
    }

    private void closeIfDrained() {
        if (owesClose && connections == 0) {
            owesClose = false;
            loop().nextTick(() -> emit(CLOSE));
        }
    }

    private void stopListening(Listen attempt) {
        listen = null;
        attempt.closeNotice.close();
        if (acceptor != null) {
            acceptor.close();
            acceptor = null;
        }
    }

    private TcpServer setReferenced(String method, boolean wanted) {
        port.checkThread(method);
        referenced = wanted;
        if (acceptor != null) {
            Watches.setReferenced(acceptor.watch, wanted);
        }
        return this;
    }

    /** A class of its own, so that neither server nor socket needs the other to be initialized. */
    private static final class SocketEvents {
        static final ForeignEvents ALL = new ForeignEvents(
                "the sockets that CONNECTION gives you",
                TcpSocket.CONNECT,
                TcpSocket.DATA,
                TcpSocket.END,
                TcpSocket.DRAIN,
                TcpSocket.FINISH,
                TcpSocket.TIMEOUT);
    }

    /** One call of {@code listen}. A close, or a later call, may overtake its lookup and its nextTick. */
    private final class Listen implements CloseNotice {
        private final Endpoint wanted;
        private final CallContext context = port.captureContext();
        private Registration closeNotice = () -> {};

        Listen(Endpoint wanted) {
            this.wanted = wanted;
        }

        @Override
        public void closing() {
            context.run(TcpServer.this::close);
        }

        void bind(Settled<List<InetSocketAddress>> addresses) {
            if (addresses instanceof Settled.Rejected<?> rejected) {
                fail(rejected.reason());
            } else if (listen == this) {
                try {
                    acceptor =
                            new Acceptor(TcpServer.this, addresses.getOrThrow().get(0));
                    setReferenced("listen", referenced);
                    loop().nextTick(this::announce);
                } catch (IOException | UnsupportedOperationException e) {
                    Acceptor.giveOneMoreTurn(loop());
                    fail(e);
                }
            }
        }

        private void announce() {
            if (listen == this) {
                emit(LISTENING);
            }
        }

        private void fail(Throwable cause) {
            if (listen == this) {
                stopListening(this);
                loop().nextTick(() -> emit(ERROR, Endpoint.explain("Could not listen on " + wanted, cause)));
            }
        }
    }
}
