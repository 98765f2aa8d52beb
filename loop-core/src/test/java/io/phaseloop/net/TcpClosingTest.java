package io.phaseloop.net;

import static io.phaseloop.net.Loopback.LARGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.support.Waits;
import io.phaseloop.support.Warnings;
import java.io.IOException;
import java.io.OutputStream;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What the end of a loop does to its sockets. */
class TcpClosingTest {
    /** More than a peer with a small buffer takes unread, and less than the system takes from the sender. */
    private static final int TAIL = 100_000;

    private final List<String> log = new CopyOnWriteArrayList<>();
    private final CountDownLatch accepted = new CountDownLatch(1);
    private TcpServer server;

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
        try (Warnings warnings = new Warnings();
                SocketChannel client = connect(loop, peer -> peer.write(new byte[LARGE]))) {
            loop.close();
            assertThat(warnings.about(loop)).anyMatch(warning -> warning.endsWith("accepted byte(s) still to send."));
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

    @Test
    void aSocketRunsAsUsualWhileACallWaitsOnIt() throws Exception {
        CompletableFuture<TcpSocket> socket = new CompletableFuture<>();
        try (PhaseLoop loop = patientLoop();
                SocketChannel client = connect(loop, socket::complete)) {
            CompletableFuture<byte[]> request = loop.submit(() -> socket.join().once(TcpSocket.DATA));
            loop.shutdown();
            CompletableFuture<Boolean> listening = new CompletableFuture<>();
            LoopPort.of(loop).deliver(() -> listening.complete(server.isListening()));
            assertThat(Waits.await(listening)).isFalse();
            client.write(ByteBuffer.allocate(3));
            assertThat(Waits.await(request)).hasSize(3);
        }
    }

    @Test
    void aFinallyBlockMayStillAnswerAtTheCut() throws Exception {
        try (PhaseLoop loop = patientLoop();
                SocketChannel client =
                        connect(loop, peer -> loop.sleep(Duration.ofHours(1)).andFinally(() -> peer.end("bye")))) {
            loop.shutdown();
            assertThat(Channels.newInputStream(client).readAllBytes())
                    .asString()
                    .isEqualTo("bye");
        }
    }

    @Test
    void aSocketThatHasWrittenNothingDoesNotLinger() throws Exception {
        // Lingering would use up a period this short, and say so.
        PhaseLoop loop =
                PhaseLoop.builder().closeGracePeriod(Duration.ofMillis(1900)).start();
        try (Warnings warnings = new Warnings();
                SocketChannel client = connect(loop, TcpSocket::resume)) {
            client.write(ByteBuffer.allocate(1));
            loop.close();
            assertThat(warnings.about(loop)).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aPeerThatAnswersEachChunkGetsTheTail(Farewell farewell) throws Exception {
        try (ServerSocketChannel listener = Loopback.blockingServer()) {
            CountDownLatch handedOver = new CountDownLatch(1);
            CompletableFuture<Void> ran = CompletableFuture.runAsync(
                    () -> PhaseLoop.builder()
                            .closeGracePeriod(Duration.ofMinutes(1))
                            .run(loop -> {
                                TcpSocket socket = TcpSocket.connect(
                                        loop, listener.socket().getLocalPort());
                                socket.setOption(StandardSocketOptions.SO_SNDBUF, 4 * TAIL);
                                socket.write(new byte[TAIL], error -> farewell.action.accept(socket));
                                socket.on(TcpSocket.CLOSE, none -> handedOver.countDown());
                                loop.onceBeforeExit(handedOver::countDown);
                            }),
                    task -> new Thread(task).start());
            try (SocketChannel peer = listener.accept()) {
                handedOver.await();
                assertThat(Loopback.readAndAnswer(peer)).isEqualTo(TAIL);
            }
            Waits.await(ran);
        }
    }

    @Test
    void aPeerThatNeverStopsSendingCannotMakeTheLoopAbort() throws Exception {
        try (Warnings warnings = new Warnings();
                ServerSocketChannel listener = Loopback.blockingServer()) {
            CompletableFuture<PhaseLoop> ran = CompletableFuture.supplyAsync(
                    () -> {
                        PhaseLoop[] only = new PhaseLoop[1];
                        PhaseLoop.builder()
                                .closeGracePeriod(Duration.ofMillis(100))
                                .run(loop -> {
                                    only[0] = loop;
                                    TcpSocket.connect(loop, listener.socket().getLocalPort())
                                            .unref()
                                            .write("x");
                                });
                        return only[0];
                    },
                    task -> new Thread(task).start());
            try (SocketChannel peer = listener.accept()) {
                assertThatThrownBy(() -> {
                            while (true) {
                                peer.write(ByteBuffer.allocate(1000));
                            }
                        })
                        .isInstanceOf(IOException.class);
            }
            assertThat(warnings.about(Waits.await(ran)))
                    .singleElement()
                    .asString()
                    .contains("no more time");
        }
    }

    /** The ways to be done with a socket whose last write the system has taken. */
    enum Farewell {
        END_AND_CLOSE_THE_LOOP(socket -> afterFinish(socket, socket.loop()::shutdown)),
        CLOSE_THE_LOOP(socket -> socket.loop().shutdown()),
        SHUT_DOWN_NOW(socket -> socket.loop().shutdownNow()),
        END_AND_DESTROY(socket -> afterFinish(socket, socket::destroy)),
        CLOSE_THE_SOCKET(TcpSocket::close),
        UNREF_AND_RUN_DRY(TcpSocket::unref);

        @SuppressWarnings("ImmutableEnumChecker") // None has state.
        private final Consumer<TcpSocket> action;

        Farewell(Consumer<TcpSocket> action) {
            this.action = action;
        }

        private static void afterFinish(TcpSocket socket, Runnable action) {
            socket.on(TcpSocket.FINISH, none -> action.run());
            socket.end();
        }
    }

    private static PhaseLoop patientLoop() {
        return PhaseLoop.builder().closeGracePeriod(Duration.ofMinutes(1)).start();
    }

    private SocketChannel connect(PhaseLoop loop, Consumer<TcpSocket> onPeer) throws Exception {
        int port = loop.submit(() -> {
                    server = new TcpServer(loop, peer -> {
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
