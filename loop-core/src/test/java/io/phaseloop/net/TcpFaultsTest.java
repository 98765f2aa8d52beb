package io.phaseloop.net;

import static io.phaseloop.net.Loopback.LARGE;
import static io.phaseloop.net.Loopback.pair;
import static io.phaseloop.net.TcpSocket.CLOSE;
import static io.phaseloop.net.TcpSocket.DATA;
import static io.phaseloop.net.TcpSocket.END;
import static io.phaseloop.net.TcpSocket.ERROR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class TcpFaultsTest {
    private final List<String> log = new ArrayList<>();
    private final List<Throwable> errors = new ArrayList<>();

    @Test
    void aRefusedConnectionIsOneErrorInThePendingPhaseAndFailsItsWrites() throws Exception {
        try (SocketChannel refusing = Loopback.refusing()) {
            int port = refusing.socket().getLocalPort();
            PhaseLoop.run(loop -> watch(TcpSocket.connect(loop, port))
                    .write("x", error -> log.add("write " + errors.get(0).equals(error))));
            assertThat(log).containsExactly("error PENDING", "write true", "close");
            assertThat(errors.get(0))
                    .isInstanceOf(ConnectException.class)
                    .hasMessageStartingWith("Could not connect to 127.0.0.1:" + port + ": ")
                    .hasCauseInstanceOf(ConnectException.class);
        }
    }

    @Test
    void anErrorWithNoListenerIsUncaught() throws Exception {
        try (SocketChannel refusing = Loopback.refusing()) {
            int port = refusing.socket().getLocalPort();
            assertThatThrownBy(() -> PhaseLoop.run(loop -> TcpSocket.connect(loop, port)))
                    .isInstanceOf(ConnectException.class);
        }
    }

    @Test
    void aMalformedAddressIsAnUnknownHost() {
        PhaseLoop.run(loop -> watch(TcpSocket.connect(loop, 1, "not:an:address")));
        assertThat(log).containsExactly("error NEXT_TICK", "close");
        assertThat(errors.get(0)).isInstanceOf(UnknownHostException.class).hasMessageContaining("not:an:address");
    }

    @Test
    void aResetIsOneError() {
        PhaseLoop.run(loop -> watch(pair(loop, peer -> peer.on(DATA, chunk -> Loopback.reset(peer))))
                .write("x"));
        assertThat(log).containsExactly("error NEXT_TICK", "close");
        assertThat(errors.get(0)).isInstanceOf(SocketException.class).hasMessageContaining("socket to 127.0.0.1");
    }

    @Test
    void aResetFailsEveryWaitingWriteOnce() {
        PhaseLoop.run(loop -> {
            TcpSocket socket = watch(pair(loop, peer -> peer.on(DATA, chunk -> Loopback.reset(peer))));
            socket.write(new byte[LARGE], error -> log.add("first " + (error != null)));
            socket.write("x", error -> log.add("second " + (error != null)));
        });
        assertThat(log)
                .containsExactlyInAnyOrder("error NEXT_TICK", "first true", "second true", "close")
                .endsWith("close");
    }

    @Test
    void aWriteAfterEndIsOneErrorAndEarlierDataStillArrives() {
        AtomicLong count = new AtomicLong();
        PhaseLoop.run(loop -> {
            TcpSocket socket = watch(pair(loop, peer -> peer.on(DATA, chunk -> count.addAndGet(chunk.length))));
            socket.end(new byte[LARGE]);
            assertThat(socket.write("late")).isFalse();
            assertThat(socket.write("later")).isFalse();
        });
        assertThat(log).containsExactly("error NEXT_TICK", "close");
        assertThat(errors.get(0)).hasMessageContaining("write after end");
        assertThat(count).hasValue(LARGE);
    }

    @Test
    void aWriteAfterThePeersEndPointsToHalfOpen() {
        PhaseLoop.run(loop -> {
            TcpSocket socket = watch(pair(loop, TcpSocket::end));
            socket.on(END, none -> loop.queueMicrotask(() -> socket.write("late")));
        });
        assertThat(errors).singleElement().asString().contains("allowHalfOpen(true)");
    }

    @Test
    void aSocketDestroyedAtOnceNeverConnects() {
        PhaseLoop.run(loop -> {
            TcpServer server = new TcpServer(loop, peer -> log.add("connection")).listen(0);
            TcpSocket socket = watch(TcpSocket.connect(loop, server.port()));
            socket.on(CLOSE, none -> loop.setImmediate(server::close));
            socket.destroy();
            socket.destroy(new IllegalStateException("too late"));
        });
        assertThat(log).containsExactly("close");
    }

    @Test
    void listenersThatThrowDoNotStopTheSocket() {
        PhaseLoop.builder()
                .onUncaughtException(error -> log.add(error.getMessage()))
                .run(loop -> {
                    TcpSocket socket = pair(loop, peer -> peer.end("x"));
                    socket.write("", error -> fail("written"));
                    for (var event : List.of(TcpSocket.CONNECT, DATA, END, TcpSocket.FINISH, CLOSE)) {
                        socket.on(event, value -> fail(event.toString()));
                    }
                });
        assertThat(log).containsExactly("connect", "written", "data", "end", "finish", "close");
    }

    @Test
    void aRefusedOptionFailsTheSocket() {
        PhaseLoop.run(loop -> watch(pair(loop, peer -> {})).setOption(StandardSocketOptions.SO_SNDBUF, -1));
        assertThat(errors).singleElement().asString().contains("SO_SNDBUF");
    }

    @Test
    void writeAfterEndLosesNoEarlierDataToAPeerThatKeepsSending() throws IOException {
        try (PhaseLoop loop = PhaseLoop.start()) {
            CompletableFuture<Throwable> error = new CompletableFuture<>();
            int port = loop.submit(() -> Promise.resolve(new TcpServer(loop, socket -> {
                                socket.on(TcpSocket.ERROR, error::complete);
                                socket.end(new byte[Loopback.LARGE]);
                                socket.write("too late");
                            })
                            .listen(0)
                            .port()))
                    .join();

            try (SocketChannel peer = Loopback.blockingClient(port)) {
                assertThat(Loopback.readAndAnswer(peer)).isEqualTo(Loopback.LARGE);
            }
            assertThat(error.join()).hasMessageContaining("write after end");
        }
    }

    @Test
    void badArgumentsAreRefusedAtTheCall() {
        PhaseLoop.run(loop -> {
            assertThatThrownBy(() -> TcpSocket.connect(loop, 0)).hasMessageContaining("from 1 to 65535");
            assertThatThrownBy(() -> TcpSocket.connect(loop, 1, " ")).hasMessageContaining("empty host");
            assertThatThrownBy(() -> new TcpServer(loop).listen(65_536)).hasMessageContaining("port 65536");
            assertThatThrownBy(() -> new TcpServer(loop).listen(0, null)).hasMessageContaining("null host");
            assertThat(loop.activeResources()).isEmpty();
        });
    }

    private TcpSocket watch(TcpSocket socket) {
        socket.on(ERROR, error -> {
            errors.add(error);
            log.add("error " + socket.loop().phase());
        });
        socket.on(CLOSE, none -> log.add("close"));
        return socket;
    }

    private static void fail(String message) {
        throw new IllegalStateException(message);
    }
}
