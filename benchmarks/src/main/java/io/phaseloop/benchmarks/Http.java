package io.phaseloop.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One HTTP request and its answer, over {@code size} connections that are kept alive. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class Http {
    private static final byte[] REQUEST = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(US_ASCII);
    private static final ByteBuffer END = US_ASCII.encode("\r\n\r\n" + HttpServers.ANSWER);

    /** An HTTP stack takes the compiler far longer than the usual iterations of warm-up. */
    private static final long WARM_UP_NANOS = 5_000_000_000L;

    @Param("phaseloop")
    public String subject;

    @Param("1")
    public int size;

    private RoundTrips client;

    @Setup
    public void connect() throws IOException {
        client = new RoundTrips(HttpServers.start(subject), size, REQUEST, Http::isWhole);
        long start = System.nanoTime();
        while (System.nanoTime() - start < WARM_UP_NANOS) {
            client.run();
        }
    }

    @TearDown
    public void disconnect() throws IOException {
        client.close();
    }

    @Benchmark
    @OperationsPerInvocation(RoundTrips.COUNT)
    public void request() throws IOException {
        client.run();
    }

    private static boolean isWhole(ByteBuffer received) {
        int start = received.position() - END.remaining();
        return start >= 0 && received.slice(start, END.remaining()).equals(END);
    }
}
