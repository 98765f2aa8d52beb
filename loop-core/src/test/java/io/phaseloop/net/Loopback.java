package io.phaseloop.net;

import io.phaseloop.PhaseLoop;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.function.Consumer;

/** Connections for tests, all on this machine. */
final class Loopback {
    /** More than the system's buffers take, so that a write of it has to wait for the reader. */
    static final int LARGE = 32 << 20;

    private Loopback() {}

    /** Returns a connecting client. Its server hands over the other end, and closes. */
    static TcpSocket pair(PhaseLoop loop, Consumer<TcpSocket> onPeer) {
        TcpServer server = new TcpServer(loop).listen(0);
        server.on(TcpServer.CONNECTION, peer -> {
            server.close();
            onPeer.accept(peer);
        });
        return TcpSocket.connect(loop, server.port());
    }

    /** Holds a port that refuses connections. */
    static SocketChannel refusing() throws IOException {
        return SocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    }

    static SocketChannel blockingClient(int port) throws IOException {
        return SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    }

    /** Its connections take little that they have not read. */
    static ServerSocketChannel blockingServer() throws IOException {
        return ServerSocketChannel.open()
                .setOption(StandardSocketOptions.SO_RCVBUF, 16 * 1024)
                .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    }

    /** Sends a byte before each read, which resets a connection that the other side has closed. Returns the bytes read. */
    static long readAndAnswer(SocketChannel peer) throws IOException {
        long received = 0;
        ByteBuffer buffer = ByteBuffer.allocate(64 * 1024);
        for (int count = 0; count >= 0; count = peer.read(buffer.clear())) {
            received += count;
            peer.write(ByteBuffer.allocate(1));
        }
        return received;
    }

    static void reset(TcpSocket socket) {
        socket.setOption(StandardSocketOptions.SO_LINGER, 0).destroy();
    }

    /** Writes without end, as fast as backpressure allows. */
    static void flood(TcpSocket socket) {
        byte[] chunk = new byte[64 * 1024];
        Runnable fill = () -> {
            boolean room = true;
            while (room) {
                room = socket.write(chunk);
            }
        };
        socket.on(TcpSocket.DRAIN, none -> fill.run());
        fill.run();
    }
}
