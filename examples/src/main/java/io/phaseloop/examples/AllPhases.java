package io.phaseloop.examples;

import io.phaseloop.PhaseLoop;
import io.phaseloop.fs.FileStream;
import io.phaseloop.fs.LoopFiles;
import io.phaseloop.net.TcpSocket;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Starts five things at once, and prints the phase in which each one calls back. */
public final class AllPhases {
    private AllPhases() {}

    public static void main(String[] args) throws IOException {
        Path file = Files.writeString(Files.createTempFile("all-phases", ".txt"), "hello");
        // A port that is bound but not listening refuses connections, and nobody else can take it.
        try (SocketChannel closed =
                SocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            PhaseLoop.run(loop -> start(loop, closed.socket().getLocalPort(), file));
        } finally {
            Files.delete(file);
        }
    }

    private static void start(PhaseLoop loop, int closedPort, Path file) throws InterruptedException {
        log("sync start");
        TcpSocket.connect(loop, closedPort).on(TcpSocket.ERROR, error -> log("tcp error"));
        loop.setTimeout(() -> log("timeout"), 0);
        loop.setImmediate(() -> log("immediate"));
        LoopFiles.readFile(loop, file, (error, bytes) -> log("file read"));
        FileStream stream = LoopFiles.createReadStream(loop, file);
        stream.on(FileStream.CLOSE, none -> log("stream closed"));
        stream.close();
        log("sync end");
        // Makes the timer overdue, so that it races with nothing.
        TimeUnit.MILLISECONDS.sleep(2);
    }

    private static void log(String label) {
        System.out.println(label + " (" + PhaseLoop.current().phase() + ")");
    }
}
