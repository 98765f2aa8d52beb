package io.phaseloop.benchmarks;

import static io.phaseloop.Async.forAwait;
import static io.phaseloop.Async.generator;

import io.phaseloop.PhaseLoop;
import io.phaseloop.fs.LoopFiles;
import io.phaseloop.net.TcpServer;
import io.phaseloop.net.TcpSocket;
import io.phaseloop.stream.Streams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** Bulk data through a socket and through files. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class ByteStreams {
    private static final int TRANSFER_KIB = 256 * 1024;
    private static final int LINES = 500_000;

    @Param("phaseloop")
    public String subject;

    /** The KiB of a write, or the one in how many lines that is kept. */
    @Param("64")
    public int size;

    private Path from;
    private Path to;

    @Setup
    public void writeLog() throws IOException {
        from = Files.createTempFile("phaseloop", ".log");
        to = Files.createTempFile("phaseloop", ".log");
        Files.write(from, IntStream.range(0, LINES).mapToObj(this::logLine).toList());
    }

    @TearDown
    public void deleteFiles() throws IOException {
        Files.delete(from);
        Files.delete(to);
    }

    /** One KiB from a client to a server on the same loop, which gets each chunk as an array of its own. */
    @Benchmark
    @OperationsPerInvocation(TRANSFER_KIB)
    public void tcpTransfer() {
        PhaseLoop.run(loop -> {
            TcpServer server = new TcpServer(loop, peer -> peer.on(TcpSocket.DATA, chunk -> {})).listen(0);
            TcpSocket client = TcpSocket.connect(loop, server.port());
            byte[] block = new byte[size * 1024];
            Runnable fill = () -> {
                while (client.bytesWritten() < TRANSFER_KIB * 1024L) {
                    if (!client.write(block)) {
                        return;
                    }
                }
                client.end();
            };
            client.on(TcpSocket.CONNECT, none -> fill.run());
            client.on(TcpSocket.DRAIN, none -> fill.run());
            client.on(TcpSocket.CLOSE, none -> server.close());
        });
    }

    /** One line of about 80 bytes through the script of the FilterLines example. */
    @Benchmark
    @OperationsPerInvocation(LINES)
    public void filterLines() {
        PhaseLoop.run(loop -> Streams.pipeline(
                LoopFiles.createReadStream(loop, from),
                input -> generator(out -> {
                    for (String line : forAwait(Streams.lines(input))) {
                        if (line.contains("ERROR")) {
                            out.yield(line + "\n");
                        }
                    }
                }),
                LoopFiles.createWriteStream(loop, to)));
    }

    private String logLine(int number) {
        return "2026-01-01T00:00:00Z " + (number % size == 0 ? "ERROR" : "INFO") + " request " + number
                + " was served from the cache of the edge";
    }
}
