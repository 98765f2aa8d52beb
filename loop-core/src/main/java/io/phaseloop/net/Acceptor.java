package io.phaseloop.net;

import io.phaseloop.ChannelWatch;
import io.phaseloop.PhaseLoop;
import io.phaseloop.TimerHandle;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * A server's bound channel, from which it takes one connection per poll phase, as Node does.
 *
 * <p>When descriptors run out, the connection stays in the backlog and the channel stays ready, which would spin the
 * loop. So a failed accept is retried by a timer, and one shortage is reported once. Loop thread only.
 */
final class Acceptor {
    /** The system lowers it to its own limit. */
    private static final int BACKLOG = 4096;

    private static final long RETRY_MILLIS = 100;
    private static final long QUIET_MILLIS = 5_000;

    final InetSocketAddress address;
    final ChannelWatch watch;
    private final TcpServer server;
    private final PhaseLoop loop;
    private final ServerSocketChannel channel;

    /** During a shortage, the timer that will retry or, after that, declare the shortage over. */
    private @Nullable TimerHandle shortage;

    Acceptor(TcpServer server, InetSocketAddress wanted) throws IOException {
        this.server = server;
        this.loop = server.loop();
        // The JDK needs a spare descriptor for its first close, so that must not be left until there is none.
        SocketChannel.open().close();
        this.channel = ServerSocketChannel.open(Endpoint.familyOf(wanted));
        try {
            this.address = (InetSocketAddress) channel.bind(wanted, BACKLOG).getLocalAddress();
            this.watch = loop.watch(toString(), channel, SelectionKey.OP_ACCEPT, operations -> ready());
        } catch (IOException e) {
            channel.close();
            throw e;
        }
    }

    void close() {
        stopTimer();
        Watches.close(loop, watch);
    }

    @Override
    public String toString() {
        return "server listening on " + Endpoint.of(address);
    }

    private void ready() {
        TcpSocket socket;
        try {
            SocketChannel accepted = channel.accept();
            if (accepted == null) {
                return;
            }
            socket = server.adopt(accepted);
        } catch (IOException e) {
            backOff(e);
            return;
        }
        server.emit(TcpServer.CONNECTION, socket);
    }

    private void backOff(IOException cause) {
        boolean known = shortage != null;
        watch.interestOps(0);
        startTimer(this::retry, RETRY_MILLIS);
        if (!known) {
            server.emit(TcpServer.ERROR, Endpoint.explain("Could not accept on " + Endpoint.of(address), cause));
        }
    }

    private void retry() {
        watch.interestOps(SelectionKey.OP_ACCEPT);
        startTimer(() -> shortage = null, QUIET_MILLIS);
    }

    private void startTimer(Runnable callback, long delayMillis) {
        stopTimer();
        shortage = loop.setTimeout(callback, delayMillis).unref();
    }

    private void stopTimer() {
        if (shortage != null) {
            shortage.cancel();
        }
    }
}
