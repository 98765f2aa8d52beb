package io.phaseloop.net;

import static io.phaseloop.net.Loopback.LARGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** What the end of a loop does to its sockets. */
class TcpClosingTest {
    private final List<String> log = new CopyOnWriteArrayList<>();
    private final CountDownLatch accepted = new CountDownLatch(1);

    @Test
    void closingClosesIdleSocketsAndServers() throws Exception {
        try (PhaseLoop loop = PhaseLoop.start();
                SocketChannel client = connect(loop, peer -> {})) {
            loop.shutdown();
            assertThat(client.read(ByteBuffer.allocate(1))).isEqualTo(-1);
            loop.terminated().toCompletableFuture().get();
        }
        assertThat(log).containsExactly("server close", "socket close");
    }

    @Test
    void closingSendsAcceptedDataFirstEvenWithInputUnread() throws Exception {
        try (PhaseLoop loop = PhaseLoop.builder()
                        .closeGracePeriod(Duration.ofMinutes(1))
                        .start();
                SocketChannel client =
                        connect(loop, peer -> peer.write(new byte[LARGE], error -> log.add("written " + error)))) {
            loop.shutdown();
            client.write(ByteBuffer.allocate(LARGE));
            client.shutdownOutput();
            assertThat(Channels.newInputStream(client).transferTo(OutputStream.nullOutputStream()))
                    .isEqualTo(LARGE);
            loop.terminated().toCompletableFuture().get();
        }
        assertThat(log).containsExactly("written null", "server close", "socket close");
    }

    @Test
    void aPeerThatNeverReadsCannotOutlastTheGracePeriod() throws Exception {
        PhaseLoop loop =
                PhaseLoop.builder().closeGracePeriod(Duration.ofMillis(100)).start();
        try (SocketChannel client = connect(loop, peer -> peer.write(new byte[LARGE]))) {
            loop.close();
            assertThatThrownBy(() -> loop.terminated().toCompletableFuture().get())
                    .hasMessageContaining("did not finish closing");
            assertThat(Channels.newInputStream(client).transferTo(OutputStream.nullOutputStream()))
                    .isLessThan(LARGE);
        }
    }

    @Test
    void aServerStartedDuringClosingIsClosedToo() {
        PhaseLoop.run(loop -> {
            loop.shutdown();
            loop.setImmediate(() -> new TcpServer(loop).listen(0).on(TcpServer.CLOSE, none -> log.add("close")));
        });
        assertThat(log).containsExactly("close");
    }

    private SocketChannel connect(PhaseLoop loop, Consumer<TcpSocket> onPeer) throws Exception {
        int port = loop.submit(() -> {
                    TcpServer server = new TcpServer(loop, peer -> {
                        peer.on(TcpSocket.CLOSE, none -> log.add("socket close"));
                        onPeer.accept(peer);
                        accepted.countDown();
                    });
                    server.on(TcpServer.CLOSE, none -> log.add("server close"));
                    return Promise.resolve(server.listen(0).port());
                })
                .get();
        SocketChannel client = Loopback.blockingClient(port);
        accepted.await();
        return client;
    }
}
