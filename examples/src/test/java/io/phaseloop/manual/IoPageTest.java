package io.phaseloop.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.examples.Printed;
import io.phaseloop.fs.FileStream;
import io.phaseloop.fs.LoopFiles;
import io.phaseloop.net.TcpServer;
import io.phaseloop.net.TcpSocket;
import io.phaseloop.reactor.ReactorLoop;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;

class IoPageTest {
    @TempDir
    Path folder;

    @Test
    void serverAndClient() throws Exception {
        assertThat(Printed.by(() -> {
                    // snippet
                    PhaseLoop.run(loop -> {
                        TcpServer server = new TcpServer(loop, socket -> socket.end("hello")).listen(0);

                        TcpSocket client = TcpSocket.connect(loop, server.port());
                        client.on(TcpSocket.DATA, chunk -> System.out.println(new String(chunk, UTF_8)));
                        client.on(TcpSocket.CLOSE, none -> server.close());
                    });
                    // end snippet
                }))
                .containsExactly("hello");
    }

    @Test
    void files() throws Exception {
        Path path = folder.resolve("file");
        assertThat(Printed.by(() -> PhaseLoop.run(loop -> {
                    // snippet
                    LoopFiles.writeFile(loop, path, "hello")
                            .thenCompose(none -> LoopFiles.readFile(loop, path))
                            .thenAccept(bytes -> System.out.println(bytes.length + " bytes"));
                    // end snippet
                })))
                .containsExactly("5 bytes");
    }

    @Test
    void flux() throws Exception {
        Path path = Files.write(folder.resolve("file"), new byte[200_000]);
        // snippet
        try (PhaseLoop loop = PhaseLoop.start()) {
            Flux<byte[]> chunks = loop.submit(() -> {
                        FileStream stream = LoopFiles.createReadStream(loop, path);
                        return Promise.resolve(ReactorLoop.flux(stream));
                    })
                    .get();
            int size = chunks.reduce(0, (sum, chunk) -> sum + chunk.length).block();
            assertThat(size).isEqualTo(200_000);
        }
        // end snippet
    }
}
