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
 * loop. So a failed accept is retried by a timer, and one shortage is reported once. Meanwhile a spare descriptor is given
 * back, because loading a class or writing the first log line needs one. Loop thread only.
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

    /** Watched for nothing, so that the loop closes it at its end. */
    private @Nullable ChannelWatch spare;

    Acceptor(TcpServer server, InetSocketAddress wanted) throws IOException {
        this.server = server;
        this.loop = server.loop();
        // The JDK needs descriptors for its first close, so that must not be left until there are none.
        SocketChannel.open().close();
        this.channel = ServerSocketChannel.open(Endpoint.familyOf(wanted));
        try {
            takeSpare();
            this.address = (InetSocketAddress) channel.bind(wanted, BACKLOG).getLocalAddress();
            this.watch = loop.watch(toString(), channel, SelectionKey.OP_ACCEPT, operations -> ready());
        } catch (IOException e) {
            releaseSpare();
            channel.close();
            throw e;
        }
    }

    void close() {
        stopTimer();
        releaseSpare();
        Watches.close(loop, watch);
        giveOneMoreTurn(loop);
    }

    /** Node closes a server's handle in the close phase, even one that failed to bind. An idle loop shows that. */
    static void giveOneMoreTurn(PhaseLoop loop) {
        loop.queueCloseCallback(() -> {});
    }

    @Override
    public String toString() {
        return "server listening on " + Endpoint.of(address);
    }

    private void ready() {
        SocketChannel accepted;
        try {
            takeSpare();
            accepted = channel.accept();
        } catch (IOException e) {
            backOff(e);
            return;
        }
        if (accepted != null) {
            server.adopt(accepted);
        }
    }

    private void backOff(IOException cause) {
        boolean known = shortage != null;
        releaseSpare();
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

    private void takeSpare() throws IOException {
        if (spare == null) {
            spare = loop.watch("spare descriptor", SocketChannel.open(), 0, operations -> {})
                    .unref();
        }
    }

    private void releaseSpare() {
        if (spare != null) {
            Watches.close(loop, spare);
            spare = null;
        }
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
