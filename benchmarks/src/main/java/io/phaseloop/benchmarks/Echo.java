package io.phaseloop.benchmarks;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One round trip of 64 bytes. One client thread keeps a message in flight on each of {@code size} connections. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class Echo {
    private static final int ROUND_TRIPS = 6400;

    @Param("phaseloop")
    public String subject;

    @Param("1")
    public int size;

    private final ByteBuffer message = ByteBuffer.allocateDirect(64);
    private final List<SocketChannel> connections = new ArrayList<>();
    private EchoServer server;

    @Setup
    public void connect() throws IOException {
        server = EchoServer.start(subject);
        for (int i = 0; i < size; i++) {
            SocketChannel connection =
                    SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), server.port()));
            connections.add(connection.setOption(StandardSocketOptions.TCP_NODELAY, true));
            connection.write(message.clear());
        }
    }

    @TearDown
    public void disconnect() throws IOException {
        for (SocketChannel connection : connections) {
            receive(connection);
            connection.close();
        }
        server.stop().run();
    }

    @Benchmark
    @OperationsPerInvocation(ROUND_TRIPS)
    public void roundTrip() throws IOException {
        for (int i = 0; i < ROUND_TRIPS; i++) {
            SocketChannel connection = connections.get(i % size);
            receive(connection);
            connection.write(message.flip());
        }
    }

    private void receive(SocketChannel connection) throws IOException {
        for (message.clear(); message.hasRemaining(); ) {
            if (connection.read(message) < 0) {
                throw new IOException("The server hung up");
            }
        }
    }
}
