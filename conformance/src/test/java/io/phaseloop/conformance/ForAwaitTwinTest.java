package io.phaseloop.conformance;

import static io.phaseloop.Async.async;
import static io.phaseloop.Async.await;
import static io.phaseloop.Async.forAwait;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.fs.LoopFiles;
import io.phaseloop.net.TcpServer;
import io.phaseloop.net.TcpSocket;
import io.phaseloop.stream.ByteStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** For-await over byte streams, on the real clock. */
class ForAwaitTwinTest {
    private final List<String> log = new ArrayList<>();

    @TempDir
    Path folder;

    @Test
    void printsAsNode() throws IOException {
        Path file = Files.write(folder.resolve("ten"), new byte[10]);
        PhaseLoop.run(loop -> async(() -> {
            await(read("file", LoopFiles.createReadStream(loop, file, 0, 9, 4), 9));
            await(read("part", LoopFiles.createReadStream(loop, file, 0, 9, 4), 1));
            await(read("missing", LoopFiles.createReadStream(loop, folder.resolve("missing")), 9));
            TcpServer server = new TcpServer(loop, peer -> {
                peer.write("ping");
                peer.on(TcpSocket.DATA, data -> peer.end());
            });
            server.once(TcpServer.CONNECTION, peer -> server.close());
            await(server.listen(0).once(TcpServer.LISTENING));
            TcpSocket socket = TcpSocket.connect(loop, server.port(), "127.0.0.1");
            read("socket", socket, 9);
            socket.on(TcpSocket.DATA, data -> loop.setImmediate(() -> socket.write("bye")));
        }));
        assertThat(log).isEqualTo(Corpus.nodeOutput("for-await-streams"));
    }

    @Test
    void streamHasAnIteratorOrAPublisherButNotBoth() throws IOException {
        Path file = Files.write(folder.resolve("one"), new byte[1]);
        PhaseLoop.run(loop -> {
            ByteStream stream = LoopFiles.createReadStream(loop, file);
            stream.asyncIterator().close();

            assertThatThrownBy(stream::publisher).hasMessageContaining("both a publisher and an async iterator");
        });
    }

    private Promise<Void> read(String name, ByteStream stream, int most) {
        PhaseLoop loop = stream.loop();
        for (var event : List.of(ByteStream.END, ByteStream.CLOSE)) {
            stream.on(event, unused -> {
                log.add(name + " " + event);
                loop.queueMicrotask(() -> {
                    log.add("microtask 1");
                    loop.queueMicrotask(() -> log.add("microtask 2"));
                });
            });
        }
        return async(() -> {
            try {
                int left = most;
                for (byte[] chunk : forAwait(stream)) {
                    log.add(name + " chunk of " + chunk.length);
                    loop.nextTick(() -> log.add("tick"));
                    if (--left == 0) {
                        break;
                    }
                }
                log.add(name + " left, destroyed " + (name.equals("socket") ? "or not" : stream.isDestroyed()));
            } catch (IOException e) {
                log.add(name + " failed");
            }
            if (!stream.isClosed()) {
                await(new Promise<Void>((resolve, reject) -> stream.on(ByteStream.CLOSE, resolve)));
            }
        });
    }
}
