package io.phaseloop.net;

import static io.phaseloop.net.Loopback.LARGE;
import static io.phaseloop.net.Loopback.pair;
import static io.phaseloop.net.TcpSocket.CLOSE;
import static io.phaseloop.net.TcpSocket.CONNECT;
import static io.phaseloop.net.TcpSocket.DATA;
import static io.phaseloop.net.TcpSocket.DRAIN;
import static io.phaseloop.net.TcpSocket.END;
import static io.phaseloop.net.TcpSocket.ERROR;
import static io.phaseloop.net.TcpSocket.FINISH;
import static io.phaseloop.net.TcpSocket.TIMEOUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.ActiveResource;
import io.phaseloop.AsyncLocal;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.VirtualClock;
import io.phaseloop.events.Event;
import java.io.ByteArrayOutputStream;
import java.net.StandardSocketOptions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class TcpSocketTest {
    private final List<String> log = new ArrayList<>();
    private final ByteArrayOutputStream received = new ByteArrayOutputStream();

    @Test
    void eachEventComesInItsPhase() {
        PhaseLoop.run(loop -> {
            TcpSocket socket = pair(loop, peer -> peer.end("hello"));
            for (Event<?> event : List.of(CONNECT, DATA, END, FINISH, CLOSE)) {
                socket.on(event, value -> log.add(event + " " + loop.phase()));
            }
        });
        assertThat(log)
                .containsExactly("connect POLL", "data POLL", "end NEXT_TICK", "finish NEXT_TICK", "close CLOSE");
    }

    @Test
    void writesOfAnySizeArriveInOrderThoughTheArrayIsReused() {
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        List<Integer> calledBack = new ArrayList<>();
        Random random = new Random(1);
        PhaseLoop.run(loop -> {
            TcpSocket socket = pair(loop, peer -> peer.on(DATA, received::writeBytes));
            Runnable burst = () -> {
                for (int i = 0; i < 500; i++) {
                    byte[] data = new byte[i % 7 == 0 ? random.nextInt(300_000) : random.nextInt(3)];
                    random.nextBytes(data);
                    sent.writeBytes(data);
                    int total = sent.size();
                    socket.write(data, error -> calledBack.add(error == null ? total : -1));
                    Arrays.fill(data, (byte) 0);
                }
            };
            burst.run();
            socket.once(DRAIN, none -> {
                burst.run();
                socket.end();
            });
        });
        assertThat(Arrays.mismatch(received.toByteArray(), sent.toByteArray())).isEqualTo(-1);
        assertThat(calledBack).hasSize(1000).isSorted().doesNotContain(-1);
    }

    @Test
    void dataThatCameBeforeAnyListenerIsKept() {
        PhaseLoop.run(loop -> {
            TcpSocket[] server = new TcpSocket[1];
            TcpSocket socket = pair(loop, peer -> {
                server[0] = peer;
                peer.end();
            });
            socket.end("early");
            socket.on(CLOSE, none -> server[0].on(DATA, received::writeBytes));
        });
        assertThat(received.toString(UTF_8)).isEqualTo("early");
    }

    @Test
    void aPausedReaderStallsTheWriterAndLosesNothing() {
        AtomicLong count = new AtomicLong();
        PhaseLoop.run(loop -> {
            TcpSocket[] socket = new TcpSocket[1];
            socket[0] = pair(loop, peer -> {
                peer.pause();
                peer.on(DATA, chunk -> count.addAndGet(chunk.length));
                afterIterations(loop, 2000, () -> {
                    log.add("read " + count + ", writer stalled " + (socket[0].writableLength() > 0));
                    peer.resume();
                });
            });
            socket[0].end(new byte[LARGE]);
        });
        assertThat(log).containsExactly("read 0, writer stalled true");
        assertThat(count).hasValue(LARGE);
    }

    @Test
    void aClientPausedBeforeItConnectsReadsNothingUntilResumed() {
        PhaseLoop.run(loop -> {
            TcpSocket socket = pair(loop, TcpSocket::end);
            socket.pause();
            socket.on(END, none -> log.add("end"));
            socket.on(
                    CONNECT,
                    none -> afterIterations(loop, 100, () -> {
                        log.add("resume");
                        socket.resume();
                    }));
        });
        assertThat(log).containsExactly("resume", "end");
    }

    @Test
    void aPauseOnTheLastChunkDoesNotHoldBackTheEnd() {
        PhaseLoop.run(loop -> {
            TcpSocket socket = pair(loop, peer -> peer.end("x"));
            socket.on(DATA, chunk -> socket.pause());
            socket.on(END, none -> log.add("end, paused " + socket.isPaused()));
        });
        assertThat(log).containsExactly("end, paused true");
    }

    @Test
    void aPeerThatSendsWithoutEndDoesNotStarveTimers() {
        PhaseLoop.run(loop -> {
            TcpSocket socket = pair(loop, peer -> {
                peer.on(ERROR, expected -> {});
                Loopback.flood(peer);
            });
            socket.once(DATA, chunk -> loop.setTimeout(socket::destroy, 20));
            socket.on(CLOSE, none -> log.add("closed by the timer"));
        });
        assertThat(log).containsExactly("closed by the timer");
    }

    @Test
    void bothSidesCanSendLargeDataAtOnce() {
        AtomicLong count = new AtomicLong();
        PhaseLoop.run(loop -> {
            TcpSocket socket = pair(loop, peer -> {
                peer.on(DATA, chunk -> count.addAndGet(chunk.length));
                peer.end(new byte[LARGE]);
            });
            socket.on(DATA, chunk -> count.addAndGet(chunk.length));
            socket.end(new byte[LARGE]);
        });
        assertThat(count).hasValue(2L * LARGE);
    }

    @Test
    void aHalfOpenSocketAnswersLongAfterThePeerHasEnded() {
        PhaseLoop.run(loop -> {
            TcpSocket socket = pair(
                    loop,
                    peer -> peer.allowHalfOpen(true).on(END, none -> afterIterations(loop, 5, () -> peer.end("late"))));
            socket.on(DATA, received::writeBytes);
            socket.end();
        });
        assertThat(received.toString(UTF_8)).isEqualTo("late");
    }

    @Test
    void anUnreffedSocketLetsTheLoopEndOnceItsDataIsSent() {
        PhaseLoop.run(loop -> {
            TcpSocket socket = pair(loop, peer -> peer.unref().resume()).unref();
            socket.write(new byte[LARGE], error -> log.add("sent " + error));
            socket.on(CLOSE, none -> log.add("close"));
            assertThat(socket.hasRef()).isFalse();
        });
        assertThat(log).containsExactly("sent null");
    }

    @Test
    void activityRestartsTheIdleTimeoutWhichDoesNotClose() {
        VirtualClock clock = new VirtualClock();
        PhaseLoop.builder().clock(clock).run(loop -> {
            TcpSocket socket = pair(loop, TcpSocket::resume);
            socket.on(CONNECT, none -> {
                socket.setTimeout(1000);
                loop.setTimeout(() -> socket.write("busy"), 600);
            });
            socket.on(TIMEOUT, none -> {
                log.add(clock.elapsed().toMillis() + " " + loop.phase() + " " + socket.isDestroyed());
                socket.end();
            });
        });
        assertThat(log).containsExactly("1600 TIMERS false");
    }

    @Test
    void aStalledWriteThatMadeProgressEarnsOneMorePeriod() {
        VirtualClock clock = new VirtualClock();
        PhaseLoop.builder().clock(clock).run(loop -> {
            TcpSocket socket = pair(loop, peer -> peer.unref().pause());
            socket.on(CONNECT, none -> {
                socket.write(new byte[LARGE]);
                // Until the buffers are full. Meanwhile the clock stands still.
                afterIterations(loop, 200, () -> socket.setTimeout(1000));
            });
            socket.on(TIMEOUT, none -> {
                log.add("timeout at " + clock.elapsed().toMillis());
                socket.destroy();
            });
        });
        assertThat(log).containsExactly("timeout at 2000");
    }

    @Test
    void closeSendsWhatWasAcceptedAndDoesNotWaitForThePeer() {
        PhaseLoop.run(loop -> {
            try (TcpSocket socket = pair(loop, peer -> peer.allowHalfOpen(true).on(DATA, received::writeBytes))) {
                socket.write(new byte[LARGE]);
                for (Event<?> event : List.of(END, FINISH, CLOSE)) {
                    socket.on(event, value -> log.add(event + " " + socket.bytesWritten()));
                }
            }
        });
        assertThat(log).containsExactly("finish " + LARGE, "close " + LARGE);
        assertThat(received.size()).isEqualTo(LARGE);
    }

    @Test
    void aSubscriberKeepsTheLoopAliveWhileTheSocketHoldsItsData() {
        PhaseLoop.run(loop -> {
            TcpSocket socket = pair(loop, peer -> peer.unref().end("x"));
            socket.publisher().subscribe(new Flow.Subscriber<byte[]>() {
                @Override
                public void onSubscribe(Flow.Subscription subscription) {
                    // An unref'd timer fires only if something else keeps the loop alive.
                    loop.setTimeout(() -> subscription.request(2), 50).unref();
                }

                @Override
                public void onNext(byte[] chunk) {
                    log.add(new String(chunk, UTF_8));
                }

                @Override
                public void onError(Throwable failure) {
                    log.add(failure.toString());
                }

                @Override
                public void onComplete() {
                    log.add("complete");
                }
            });
        });
        assertThat(log).containsExactly("x", "complete");
    }

    @Test
    void eventsSeeTheValuesOfTheirCauseAndWriteCallbacksThoseOfTheWrite() {
        AsyncLocal<String> local = new AsyncLocal<>();
        PhaseLoop.run(loop -> {
            TcpSocket socket = local.call(
                    "creation",
                    () -> pair(loop, peer -> {
                        log.add("connection " + local.get());
                        peer.on(END, none -> peer.write("bye"));
                        peer.resume();
                    }));
            local.run("write", () -> {
                socket.write(new byte[LARGE], error -> log.add("written " + local.get()));
                socket.end();
                for (Event<?> event : List.of(CONNECT, FINISH, DATA, END, CLOSE)) {
                    socket.on(event, value -> log.add(event + " " + local.get()));
                }
            });
        });
        assertThat(log)
                .containsExactlyInAnyOrder(
                        "connection creation",
                        "connect creation",
                        "written write",
                        "finish creation",
                        "data creation",
                        "end creation",
                        "close creation");
    }

    @Test
    void activeResourcesNameBothEndsAndTheServer() {
        PhaseLoop.run(loop -> {
            TcpServer server = new TcpServer(loop).listen(0);
            int port = server.port();
            TcpSocket socket = TcpSocket.connect(loop, port);
            socket.setOption(StandardSocketOptions.SO_KEEPALIVE, true).write("x");
            server.on(
                    TcpServer.CONNECTION,
                    peer -> peer.on(DATA, chunk -> {
                        assertThat(peer.remoteAddress()).isEqualTo(socket.localAddress());
                        assertThat(loop.activeResources())
                                .map(ActiveResource::description)
                                .containsExactlyInAnyOrder(
                                        "server listening on 127.0.0.1:" + port,
                                        "socket to 127.0.0.1:" + port,
                                        "socket from 127.0.0.1:"
                                                + socket.localAddress().getPort() + " on port " + port);
                        server.close();
                        peer.end();
                    }));
        });
    }

    @Test
    void onlyDestroyWorksFromAnotherThread() throws Exception {
        CompletableFuture<String> closed = new CompletableFuture<>();
        TcpSocket socket;
        try (PhaseLoop loop = PhaseLoop.start()) {
            socket = loop.submit(() -> {
                        TcpSocket client = pair(loop, peer -> {});
                        client.on(CLOSE, none -> closed.complete(loop.phase().name()));
                        return Promise.resolve(client);
                    })
                    .get();
            assertThatThrownBy(() -> socket.write("x")).hasMessageContaining("write() was called on thread");
            assertThatThrownBy(socket::end).isInstanceOf(IllegalStateException.class);
            assertThatThrownBy(socket::pause).isInstanceOf(IllegalStateException.class);
            socket.destroy();
            assertThat(closed.get()).isEqualTo("CLOSE");
        }
        socket.destroy();
    }

    private static void afterIterations(PhaseLoop loop, int count, Runnable action) {
        loop.setImmediate(count == 0 ? action : () -> afterIterations(loop, count - 1, action));
    }
}
