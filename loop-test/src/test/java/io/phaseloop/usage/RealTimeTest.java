package io.phaseloop.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Resolvers;
import io.phaseloop.TimerHandle;
import io.phaseloop.VirtualClock;
import io.phaseloop.net.TcpSocket;
import io.phaseloop.test.OrderLog;
import io.phaseloop.test.PhaseLoopTest;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/** The real clock, and the limit on every wait in real time. */
class RealTimeTest {
    @Test
    @PhaseLoopTest(realClock = true)
    void healthyAnswerOfARealSocketBeatsItsDeadline(PhaseLoop loop, LoopDriver driver) throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            var unused = CompletableFuture.runAsync(() -> answer(server));
            Resolvers<String> outcome = Promise.withResolvers();
            TimerHandle deadline = loop.setTimeout(() -> outcome.resolve("timed out"), 30_000);
            TcpSocket socket = TcpSocket.connect(
                    loop, server.getLocalPort(), server.getInetAddress().getHostAddress());
            socket.on(TcpSocket.DATA, bytes -> socket.end());
            socket.on(TcpSocket.CLOSE, closed -> outcome.resolve("answered"));

            assertThat(driver.await(outcome.promise())).isEqualTo("answered");
            deadline.cancel();
        }
    }

    private static void answer(ServerSocket server) {
        try (Socket socket = server.accept()) {
            socket.getOutputStream().write(1);
            socket.getInputStream().readAllBytes();
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    @PhaseLoopTest(realClock = true)
    void deadlinePassesWhileOffloadedWorkIsStuck(PhaseLoop loop, LoopDriver driver, OrderLog log) {
        CountDownLatch release = new CountDownLatch(1);
        loop.offload(() -> release.await(30, TimeUnit.SECONDS)).thenRun(() -> log.record("work"));
        loop.setTimeout(log.recording("deadline"), 5);

        driver.advanceBy(Duration.ofMillis(10));
        log.assertOrder("deadline");
        release.countDown();
        driver.runUntilIdle();
        log.assertOrder("deadline", "work");
    }

    @Test
    void realClockHasTheSameChecks() {
        assertThat(Samples.failureOf(Failing.class, "leaks")).hasMessageContaining("timeout of 600000 ms, created at");
        assertThat(Samples.failureOf(Failing.class, "rejects")).isInstanceOf(IOException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"awaitsALongTimer", "idlesAfterALongTimer", "spins", "hearsATrickle"})
    void noAdvanceOutlastsTheLimit(String sample) {
        assertThat(Samples.failureOf(Failing.class, sample)).hasMessageContaining("waited 50 ms of real time");
    }

    @Test
    void runOnAVirtualClockMeetsTheLimitToo() {
        assertThatThrownBy(() -> PhaseLoop.builder()
                        .clock(new VirtualClock())
                        .realTimeLimit(Duration.ofMillis(20))
                        .run(loop -> loop.keepAlive("lease")))
                .hasMessageContainingAll("20 ms of real time", "lease");
    }

    @ParameterizedTest
    @ValueSource(strings = {"blocks", "blocksInACallback", "joins", "joinsAMono", "joinsInACallback", "joinsACaller"})
    void blockingTheLoopsThreadFailsWithTheLineAndTheRemedy(String sample) {
        assertThat(Samples.failureOf(Failing.class, sample))
                .hasMessageContainingAll("The call at RealTimeTest.java:", "blocked the thread", "driver.await()");
        assertThat(Thread.interrupted()).isFalse();
    }

    @PhaseLoopTest(realClock = true, realTimeLimitMillis = 50)
    static class Failing {
        @Test
        @PhaseLoopTest(realClock = true)
        void leaks(PhaseLoop loop) {
            loop.setTimeout(() -> {}, 600_000);
        }

        @Test
        @PhaseLoopTest(realClock = true)
        void rejects() {
            Promise.reject(new IOException("boom"));
        }

        @Test
        void awaitsALongTimer(PhaseLoop loop, LoopDriver driver) {
            driver.await(loop.sleep(600_000));
        }

        @Test
        void idlesAfterALongTimer(PhaseLoop loop, LoopDriver driver) {
            loop.sleep(600_000);
            driver.runUntilIdle();
        }

        @Test
        void spins(PhaseLoop loop, LoopDriver driver) {
            spin(loop);
            driver.advanceBy(Duration.ZERO);
        }

        private void spin(PhaseLoop loop) {
            loop.setImmediate(() -> spin(loop));
        }

        @Test
        @PhaseLoopTest(realTimeLimitMillis = 50)
        void hearsATrickle(PhaseLoop loop, LoopDriver driver) {
            trickle(loop);
            driver.await(new CompletableFuture<>());
        }

        private void trickle(PhaseLoop loop) {
            Promise.from(new CompletableFuture<>().completeOnTimeout(0, 2, TimeUnit.MILLISECONDS))
                    .thenRun(() -> trickle(loop));
        }

        @Test
        @PhaseLoopTest(realTimeLimitMillis = 200)
        void blocks(PhaseLoop loop) {
            Mono<Object> needsTheLoop = Mono.create(sink -> loop.setImmediate(sink::success));
            needsTheLoop.block();
        }

        @Test
        @PhaseLoopTest(realTimeLimitMillis = 200)
        void blocksInACallback(PhaseLoop loop, LoopDriver driver) {
            driver.await(loop.immediate().thenRun(() -> new CountDownLatch(1).await()));
        }

        @Test
        @PhaseLoopTest(realTimeLimitMillis = 200)
        void joins(PhaseLoop loop) {
            CompletableFuture.allOf(loop.sleep(5).toFuture()).join();
        }

        @Test
        @PhaseLoopTest(realTimeLimitMillis = 200)
        void joinsACaller(PhaseLoop loop) {
            CompletableFuture.supplyAsync(
                            () -> loop.submit(() -> loop.sleep(5)).join(), task -> new Thread(task).start())
                    .join();
        }

        @Test
        @PhaseLoopTest(realTimeLimitMillis = 200)
        void joinsAMono(PhaseLoop loop) {
            Mono.fromFuture(loop.sleep(5).toFuture()).toFuture().join();
        }

        @Test
        @PhaseLoopTest(realTimeLimitMillis = 200)
        void joinsInACallback(PhaseLoop loop, LoopDriver driver) {
            driver.await(loop.immediate()
                    .then(turned ->
                            CompletableFuture.allOf(loop.sleep(5).toFuture()).join()));
        }
    }
}
