package io.phaseloop.outside;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.LoopBuilder;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.support.Waits;
import io.phaseloop.support.Warnings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The real watchdog on the real clock. StallWatchTest covers what it concludes from each look. */
class WatchdogTest {
    private final Warnings warnings = new Warnings();
    private final LoopBuilder orders = PhaseLoop.builder().name("orders");
    private final Semaphore entered = new Semaphore(0);
    private final Semaphore release = new Semaphore(0);

    @AfterEach
    void stopCollecting() {
        release.release(100);
        warnings.close();
    }

    @Test
    @Tag("thorough")
    void byDefaultAnEndlessNextTickChainIsReportedWithinFiveSecondsAndCloseStillReturns() throws Exception {
        AtomicBoolean fired = new AtomicBoolean();
        PhaseLoop loop = orders.start();
        try (loop) {
            long start = System.nanoTime();
            loop.execute(() -> {
                loop.setTimeout(() -> fired.set(true), 1);
                Offenders.tickForever(loop);
            });

            assertThat(awaitWarning(loop, "poll phase for")).contains("a nextTick chain", "Offenders.tickForever");
            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .isBetween(Duration.ofSeconds(2), Duration.ofSeconds(5));
        }
        assertThat(fired).isFalse();
        assertThat(warnings.about(loop))
                .filteredOn(warning -> warning.contains("poll phase for"))
                .hasSize(1);
    }

    @Test
    @Tag("thorough")
    void byDefaultAnIdleLoopAndAnImmediateChainOutlastABlockedLoopWithNoWarning() throws Exception {
        try (PhaseLoop idle = orders.start();
                PhaseLoop yielding = orders.name("yielding")
                        .closeGracePeriod(Duration.ofMillis(50))
                        .start();
                PhaseLoop blocked = orders.name("blocked")
                        .stallThreshold(Duration.ofSeconds(3))
                        .start()) {
            idle.submit(() -> Promise.resolve(1)).get();
            yielding.execute(() -> Offenders.yieldForever(yielding));
            block(blocked);

            assertThat(awaitWarning(blocked, "blockUntilReleased")).contains("one callback is blocking it");
            assertThat(warnings.about(idle)).isEmpty();
            assertThat(warnings.about(yielding)).isEmpty();
            release.release();
        }
    }

    @Test
    void blockedCallbackIsReportedAfterTheConfiguredThreshold() throws Exception {
        try (PhaseLoop loop = orders.stallThreshold(Duration.ofMillis(100)).start()) {
            loop.submit(() -> loop.immediate()).get();
            block(loop);

            assertThat(awaitWarning(loop, "blockUntilReleased")).contains("one callback is blocking it", "offload()");
            release.release();
        }
    }

    @Test
    void fullInboxIsReportedOnceWhileItStaysFull() throws Exception {
        try (PhaseLoop loop =
                orders.inboxLimit(3).stallThreshold(Duration.ofSeconds(1)).start()) {
            block(loop);
            for (int i = 0; i < 5; i++) {
                LoopPort.of(loop).deliver(() -> {});
            }

            // The stall's warning comes several looks after the first that finds the inbox full.
            awaitWarning(loop, "has reached its limit");
            awaitWarning(loop, "blockUntilReleased");
            assertThat(warnings.about(loop))
                    .filteredOn(warning -> warning.contains("inbox"))
                    .hasSize(1);
            release.release();
        }
    }

    @Test
    void loopsShareOneDaemonThreadThatEndsWithTheLast() throws Exception {
        Process jvm = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Census.class.getName())
                .redirectErrorStream(true)
                .start();
        try {
            assertThat(jvm.onExit().get().inputReader().lines())
                    .containsSubsequence(
                            "no loop: 0",
                            "two loops: 1",
                            "daemon: true",
                            "alive with one loop: true",
                            "none left: 0",
                            "a later loop: 1");
        } finally {
            jvm.destroyForcibly();
        }
    }

    private String awaitWarning(PhaseLoop loop, String words) {
        Supplier<Optional<String>> match = () -> warnings.about(loop).stream()
                .filter(warning -> warning.contains(words))
                .findFirst();
        Waits.until("a warning says " + words, () -> match.get().isPresent());
        return match.get().orElseThrow();
    }

    private void block(PhaseLoop loop) throws InterruptedException {
        loop.execute(() -> Offenders.blockUntilReleased(entered, release));
        entered.acquire();
    }

    /** Runs in a JVM of its own, where no other test's loop keeps the watchdog. */
    static final class Census {
        private Census() {}

        public static void main(String[] args) throws Exception {
            System.out.println("no loop: " + watchdogs().size());
            PhaseLoop first = running();
            PhaseLoop second = running();
            System.out.println("two loops: " + watchdogs().size());
            Thread watchdog = watchdogs().get(0);
            System.out.println("daemon: " + watchdog.isDaemon());
            first.close();
            watchdog.join(600);
            System.out.println("alive with one loop: " + watchdog.isAlive());
            second.close();
            watchdog.join();
            System.out.println("none left: " + watchdogs().size());
            PhaseLoop.run(
                    loop -> System.out.println("a later loop: " + watchdogs().size()));
        }

        private static PhaseLoop running() throws Exception {
            PhaseLoop loop = PhaseLoop.start();
            loop.submit(() -> loop.immediate()).get();
            return loop;
        }

        private static List<Thread> watchdogs() {
            return Thread.getAllStackTraces().keySet().stream()
                    .filter(thread -> thread.getName().equals("phaseloop-watchdog"))
                    .toList();
        }
    }
}
