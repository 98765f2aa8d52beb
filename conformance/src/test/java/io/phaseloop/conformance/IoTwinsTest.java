package io.phaseloop.conformance;

import static io.phaseloop.net.TcpSocket.CLOSE;
import static io.phaseloop.net.TcpSocket.DATA;
import static io.phaseloop.net.TcpSocket.DRAIN;
import static io.phaseloop.net.TcpSocket.END;
import static io.phaseloop.net.TcpSocket.ERROR;
import static io.phaseloop.net.TcpSocket.FINISH;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.AsyncLocal;
import io.phaseloop.PhaseLoop;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import io.phaseloop.fs.FileStream;
import io.phaseloop.fs.LoopFiles;
import io.phaseloop.function.CheckedConsumer;
import io.phaseloop.net.TcpServer;
import io.phaseloop.net.TcpSocket;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Java twins of the cases about sockets and files, on the real clock. The twin of all-phases is an example. */
class IoTwinsTest {
    private static final String HOST = "127.0.0.1";
    private static final int LARGE = 1 << 25;

    private final List<String> log = new ArrayList<>();

    @TempDir
    Path folder;

    @TestFactory
    Stream<DynamicTest> printAsNode() {
        return twins(1);
    }

    @TestFactory
    @Tag("thorough")
    Stream<DynamicTest> printAsNodeEveryTime() {
        return twins(200);
    }

    private Stream<DynamicTest> twins(int times) {
        Map<String, CheckedConsumer<PhaseLoop>> basics = Map.of(
                "timeout-or-immediate", this::timeoutOrImmediate,
                "listening-first", this::listeningFirst,
                "refused-connection", this::refusedConnection,
                "socket-lifecycle", this::socketLifecycle,
                "close-phase", this::closePhase,
                "port-in-use", this::portInUse,
                "socket-destroy", this::socketDestroy,
                "socket-drain", this::socketDrain,
                "socket-half-close", this::socketHalfClose,
                "write-after-end", this::writeAfterEnd);
        Map<String, CheckedConsumer<PhaseLoop>> twins = new TreeMap<>(basics);
        twins.put("unread-reply", this::unreadReply);
        twins.put("server-close-turn", this::serverCloseTurn);
        twins.put("file-destroy-error", this::fileDestroyError);
        twins.put("held-end", this::heldEnd);
        twins.put("socket-context", this::socketContext);
        return twins.keySet().stream()
                .map(name -> DynamicTest.dynamicTest(name, () -> {
                    for (int run = 1; run <= times; run++) {
                        log.clear();
                        PhaseLoop.run(twins.get(name));
                        assertThat(log).as("%s, run %d", name, run).isEqualTo(Corpus.nodeOutput(name));
                    }
                }));
    }

    private void timeoutOrImmediate(PhaseLoop loop) throws IOException {
        LoopFiles.readFile(loop, file(), (error, bytes) -> {
            loop.setTimeout(() -> log.add("timeout"), 0);
            loop.setImmediate(() -> log.add("immediate"));
        });
    }

    private void listeningFirst(PhaseLoop loop) {
        TcpServer server = new TcpServer(loop).listen(0);
        TcpSocket.connect(loop, server.port()).resume();
        loop.queueMicrotask(() -> log.add("microtask"));
        logEvents(server, TcpServer.LISTENING);
        server.on(TcpServer.CONNECTION, socket -> {
            log.add("connection");
            socket.end();
            server.close();
        });
        log.add("sync end");
    }

    private void refusedConnection(PhaseLoop loop) throws IOException {
        SocketChannel refusing = SocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        // The loop closes it at the end.
        loop.watch(refusing, 0, ready -> {}).unref();
        LoopFiles.readFile(loop, file(), (failure, bytes) -> {
            TcpSocket socket = TcpSocket.connect(loop, refusing.socket().getLocalPort());
            loop.setImmediate(() -> log.add("immediate, same iteration as connect"));
            logEvents(socket, CLOSE);
            socket.on(ERROR, error -> {
                log.add("error " + (error instanceof ConnectException ? "ECONNREFUSED" : error));
                loop.setImmediate(() -> {
                    log.add("immediate after error");
                    loop.setImmediate(() -> log.add("immediate, next iteration"));
                });
            });
        });
    }

    private void socketLifecycle(PhaseLoop loop) {
        serve(
                loop,
                (server, peer) -> peer.once(DATA, chunk -> {
                    peer.end("pong");
                    server.close();
                }),
                socket -> {
                    socket.on(TcpSocket.CONNECT, none -> {
                        log.add("connect");
                        socket.write("ping", error -> log.add("written"));
                        loop.nextTick(() -> log.add("tick after write"));
                        loop.setImmediate(() -> log.add("immediate after write"));
                    });
                    socket.on(DATA, chunk -> log.add("data " + new String(chunk, UTF_8)));
                    logEvents(socket, END, CLOSE);
                });
    }

    private void closePhase(PhaseLoop loop) {
        TcpServer idle = new TcpServer(loop).listen(0);
        idle.on(TcpServer.LISTENING, none -> {
            loop.setImmediate(() -> {
                log.add("immediate after server.close");
                serve(loop, (server, socket) -> destroyAndLog(loop, server, socket), this::ignore);
            });
            idle.close(() -> log.add("server close"));
        });
    }

    private void destroyAndLog(PhaseLoop loop, TcpServer server, TcpSocket socket) {
        socket.on(CLOSE, none -> log.add("socket close"));
        socket.destroy();
        loop.setImmediate(() -> {
            log.add("immediate");
            loop.setImmediate(() -> {
                log.add("next immediate");
                server.close();
            });
        });
        loop.nextTick(() -> log.add("tick"));
    }

    private void portInUse(PhaseLoop loop) {
        TcpServer first = new TcpServer(loop).listen(0);
        loop.setImmediate(() -> {
            TcpServer second = new TcpServer(loop).listen(first.port());
            loop.queueMicrotask(() -> log.add("microtask"));
            logEvents(second, TcpServer.LISTENING, TcpServer.CLOSE, ERROR);
            second.on(ERROR, error -> first.close());
            log.add("after listen");
        });
    }

    private void socketDestroy(PhaseLoop loop) {
        serve(
                loop,
                (server, peer) -> {
                    server.close(() -> log.add("server close"));
                    logEvents(peer, ERROR, CLOSE);
                    peer.write(new byte[LARGE]);
                    peer.write("queued", error -> log.add("queued write failed " + (error != null)));
                    peer.destroy(new IOException("enough"));
                    peer.write("late", error -> log.add("late write failed " + (error != null)));
                    loop.nextTick(() -> log.add("tick"));
                    loop.setImmediate(() -> log.add("immediate"));
                },
                this::ignore);
    }

    private void socketDrain(PhaseLoop loop) {
        serve(loop, this::discardAndClose, socket -> {
            socket.on(TcpSocket.CONNECT, none -> {
                log.add("small write " + socket.write("x"));
                boolean room = socket.write(new byte[LARGE], error -> {
                    log.add("written");
                    socket.end();
                });
                log.add("large write " + room);
            });
            logEvents(socket, DRAIN, FINISH, END, CLOSE);
        });
    }

    private void socketHalfClose(PhaseLoop loop) {
        serve(
                loop,
                (server, peer) -> {
                    server.close(() -> log.add("server close"));
                    peer.allowHalfOpen(true).on(DATA, chunk -> log.add("server data " + new String(chunk, UTF_8)));
                    peer.on(END, none -> {
                        log.add("server end");
                        peer.end("pong");
                    });
                },
                socket -> {
                    socket.on(TcpSocket.CONNECT, none -> {
                        log.add("connect");
                        loop.nextTick(() -> log.add("tick after connect"));
                        loop.setImmediate(() -> log.add("immediate after connect"));
                    });
                    socket.write("ping", error -> log.add("written"));
                    socket.end();
                    socket.on(DATA, chunk -> log.add("data " + new String(chunk, UTF_8)));
                    logEvents(socket, FINISH, END, CLOSE);
                });
    }

    private void writeAfterEnd(PhaseLoop loop) {
        serve(loop, this::discardAndClose, socket -> {
            socket.on(TcpSocket.CONNECT, none -> {
                socket.end();
                log.add("write returned "
                        + socket.write("late", error -> log.add("callback failed " + (error != null))));
                loop.nextTick(() -> log.add("tick"));
                loop.setImmediate(() -> log.add("immediate"));
            });
            logEvents(socket, FINISH, ERROR, CLOSE);
        });
    }

    private void unreadReply(PhaseLoop loop) {
        serve(
                loop,
                (server, peer) -> {
                    discardAndClose(server, peer);
                    peer.end("reply");
                },
                socket -> {
                    logEvents(socket, END, CLOSE);
                    socket.end("request");
                });
        loop.onceBeforeExit(() -> log.add("ran dry"));
    }

    private void serverCloseTurn(PhaseLoop loop) {
        loop.onceBeforeExit(() -> {
            log.add("first beforeExit");
            TcpServer server = new TcpServer(loop).listen(0);
            server.on(TcpServer.LISTENING, none -> {
                server.close();
                loop.setImmediate(() -> log.add("unrefd immediate")).unref();
                loop.onceBeforeExit(() -> log.add("second beforeExit"));
            });
        });
    }

    private void fileDestroyError(PhaseLoop loop) throws IOException {
        FileStream stream = LoopFiles.createReadStream(loop, file());
        logEvents(stream, ERROR, CLOSE);
        loop.onceBeforeExit(() -> loop.setImmediate(() -> {
            stream.destroy(new IOException("late"));
            loop.nextTick(() -> log.add("tick"));
            loop.queueMicrotask(() -> log.add("microtask"));
        }));
    }

    private void heldEnd(PhaseLoop loop) {
        serve(
                loop,
                (server, peer) -> {
                    server.close();
                    peer.unref().end("x");
                },
                socket -> {
                    logEvents(socket, END);
                    loop.onceBeforeExit(() -> socket.on(DATA, chunk -> {
                        log.add("data");
                        loop.nextTick(() -> log.add("tick"));
                    }));
                });
    }

    private void socketContext(PhaseLoop loop) {
        AsyncLocal<String> local = new AsyncLocal<>();
        Consumer<String> see = what -> log.add(what + " " + local.get());
        BiConsumer<TcpServer, TcpSocket> onPeer = (server, peer) -> {
            see.accept("connection");
            server.close();
            peer.on(ERROR, error -> see.accept("error"));
            peer.on(CLOSE, none -> see.accept("close"));
            peer.on(DATA, chunk -> {
                see.accept("data");
                local.run("destroyer", () -> peer.destroy(new IOException("enough")));
            });
        };
        local.run("listen", () -> serve(loop, onPeer, socket -> socket.write("x")));
    }

    /** Listens, and on LISTENING starts one client. */
    private static void serve(PhaseLoop loop, BiConsumer<TcpServer, TcpSocket> onPeer, Consumer<TcpSocket> onClient) {
        TcpServer server = new TcpServer(loop).listen(0, HOST);
        server.on(TcpServer.CONNECTION, peer -> onPeer.accept(server, peer));
        server.on(TcpServer.LISTENING, none -> onClient.accept(TcpSocket.connect(loop, server.port(), HOST)));
    }

    private void discardAndClose(TcpServer server, TcpSocket peer) {
        peer.resume();
        server.close();
    }

    private void ignore(TcpSocket socket) {
        socket.on(ERROR, error -> {});
        socket.resume();
    }

    private void logEvents(EventEmitter emitter, Event<?>... events) {
        for (Event<?> event : events) {
            emitter.on(event, value -> log.add(event.toString()));
        }
    }

    private Path file() throws IOException {
        return Files.writeString(folder.resolve("file"), "text");
    }
}
