package io.phaseloop.net;

import static io.phaseloop.net.TcpServer.CLOSE;
import static io.phaseloop.net.TcpServer.ERROR;
import static io.phaseloop.net.TcpServer.LISTENING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.PhaseLoop;
import io.phaseloop.support.Waits;
import java.net.BindException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class TcpServerTest {
    private final List<String> log = new ArrayList<>();

    @Test
    void withNoHostOnlyThisMachineCanConnect() {
        PhaseLoop.run(loop -> {
            TcpServer server = new TcpServer(loop).listen(0).unref();
            assertThat(server.address().getAddress().getHostAddress()).isEqualTo("127.0.0.1");
        });
    }

    @Test
    void aPortInUseIsOneErrorAfterWhichListenWorks() {
        PhaseLoop.run(loop -> {
            TcpServer first = new TcpServer(loop).listen(0);
            int port = first.port();
            TcpServer second = new TcpServer(loop).listen(port);
            second.on(LISTENING, none -> second.close(() -> log.add("closed " + loop.phase())));
            second.on(ERROR, error -> {
                assertThat(error).isInstanceOf(BindException.class).hasMessageContaining("127.0.0.1:" + port);
                log.add("error " + loop.phase());
                first.close();
                second.listen(port);
            });
        });
        assertThat(log).containsExactly("error NEXT_TICK", "closed NEXT_TICK");
    }

    @Test
    void closeWaitsForOpenConnections() {
        PhaseLoop.run(loop -> {
            TcpServer server = new TcpServer(loop).listen(0);
            server.on(CLOSE, none -> log.add("close with " + server.connectionCount()));
            server.on(TcpServer.CONNECTION, peer -> {
                server.close();
                server.close();
                loop.setImmediate(() -> {
                    log.add(server.connectionCount() + " open, listening " + server.isListening());
                    peer.end();
                });
            });
            TcpSocket.connect(loop, server.port());
        });
        assertThat(log).containsExactly("1 open, listening false", "close with 0");
    }

    @Test
    void aServerClosedAtOnceNeverSaysListening() {
        PhaseLoop.run(loop -> {
            TcpServer server = new TcpServer(loop).listen(0);
            server.on(LISTENING, none -> log.add("listening"));
            server.close(() -> server.close(() -> log.add("closed twice")));
        });
        assertThat(log).containsExactly("closed twice");
    }

    @Test
    void aSocketsCloseEventIsTheServersToo() {
        PhaseLoop.run(loop -> {
            try (TcpServer server = new TcpServer(loop).listen(0)) {
                server.on(TcpSocket.CLOSE, none -> log.add("close"));
            }
        });
        assertThat(log).containsExactly("close");
    }

    @Test
    void aListenerThatCouldNeverBeCalledIsRefused() {
        PhaseLoop.run(loop -> {
            TcpServer server = new TcpServer(loop);
            assertThatThrownBy(() -> server.on(TcpSocket.DATA, chunk -> {}))
                    .hasMessageContainingAll("never emits \"data\"", "CONNECTION");
            TcpSocket socket = Loopback.pair(loop, TcpSocket::end);
            assertThatThrownBy(() -> socket.on(LISTENING, none -> {})).hasMessageContaining("TcpServer");
        });
    }

    @Test
    void anyThreadMayClose() {
        CompletableFuture<Void> closed = new CompletableFuture<>();
        try (PhaseLoop loop = PhaseLoop.start()) {
            TcpServer server = Waits.onLoop(loop, () -> new TcpServer(loop).listen(0));
            Waits.onLoop(loop, () -> server.on(CLOSE, closed::complete));
            server.close();
            assertThat(Waits.failureOf(closed)).isNull();
        }
    }

    @Test
    void aConnectionThatWasResetBeforeAcceptCostsOnlyItself() {
        ResetChannel reset = new ResetChannel();
        PhaseLoop.run(loop -> {
            TcpServer server = new TcpServer(loop).listen(0);
            server.on(TcpServer.CONNECTION, peer -> {
                log.add(server.connectionCount() + " open");
                peer.end();
                server.close();
            });
            server.adopt(reset);
            TcpSocket.connect(loop, server.port());
        });
        assertThat(log).containsExactly("1 open");
        assertThat(reset.isOpen()).isFalse();
    }

    @Test
    void misuseIsExplained() {
        PhaseLoop.run(loop -> {
            TcpServer server = new TcpServer(loop);
            assertThatThrownBy(server::port).hasMessageContaining("not listening");
            server.unref().listen(0);
            assertThatThrownBy(() -> server.listen(0)).hasMessageContaining("server listening on 127.0.0.1:");
        });
    }
}
