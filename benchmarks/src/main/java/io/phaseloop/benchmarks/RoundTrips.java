package io.phaseloop.benchmarks;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A client on one thread, which keeps a message in flight on each of its connections. */
final class RoundTrips implements AutoCloseable {
    static final int COUNT = 6400;

    private final Server server;
    private final ByteBuffer message;
    private final ByteBuffer received = ByteBuffer.allocateDirect(1024);
    private final Predicate<ByteBuffer> isWholeAnswer;
    private final List<SocketChannel> connections = new ArrayList<>();

    RoundTrips(Server server, int connectionCount, byte[] message, Predicate<ByteBuffer> isWholeAnswer)
            throws IOException {
        this.server = server;
        this.message = ByteBuffer.allocateDirect(message.length).put(message);
        this.isWholeAnswer = isWholeAnswer;
        for (int i = 0; i < connectionCount; i++) {
            SocketChannel connection =
                    SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port()));
            connections.add(connection.setOption(StandardSocketOptions.TCP_NODELAY, true));
            connection.write(this.message.clear());
        }
    }

    void run() throws IOException {
        for (int i = 0; i < COUNT; i++) {
            SocketChannel connection = connections.get(i % connections.size());
            receive(connection);
            connection.write(message.clear());
        }
    }

    private void receive(SocketChannel connection) throws IOException {
        for (received.clear(); !isWholeAnswer.test(received); ) {
            if (connection.read(received) <= 0) {
                throw new IOException("The server hung up, or sent what was not expected");
            }
        }
    }

    /** Also stops the server. */
    @Override
    public void close() throws IOException {
        for (SocketChannel connection : connections) {
            receive(connection);
            connection.close();
        }
        server.stop().run();
    }
}
