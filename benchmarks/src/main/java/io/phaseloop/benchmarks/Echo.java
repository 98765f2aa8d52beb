package io.phaseloop.benchmarks;

import java.io.IOException;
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
    private static final int BYTES = 64;

    @Param("phaseloop")
    public String subject;

    @Param("1")
    public int size;

    private RoundTrips client;

    @Setup
    public void connect() throws IOException {
        client = new RoundTrips(EchoServers.start(subject), size, new byte[BYTES], echo -> echo.position() == BYTES);
    }

    @TearDown
    public void disconnect() throws IOException {
        client.close();
    }

    @Benchmark
    @OperationsPerInvocation(RoundTrips.COUNT)
    public void roundTrip() throws IOException {
        client.run();
    }
}
