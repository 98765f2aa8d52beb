package io.phaseloop.outside;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.LoopBuilder;
import io.phaseloop.LoopPort;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The real watchdog on the real clock. StallWatchTest covers what it concludes from each look. */
class WatchdogTest {
    private final LoopWarnings warnings = new LoopWarnings("orders");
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
        try (PhaseLoop loop = orders.start()) {
            long start = System.nanoTime();
            loop.execute(() -> {
                loop.setTimeout(() -> fired.set(true), 1);
                Offenders.tickForever(loop);
            });

            assertThat(warnings.next()).contains("a nextTick chain", "Offenders.tickForever");
            assertThat(Duration.ofNanos(System.nanoTime() - start))
                    .isBetween(Duration.ofSeconds(2), Duration.ofSeconds(5));
        }
        assertThat(fired).isFalse();
        assertThat(warnings.take()).noneMatch(warning -> warning.contains("poll phase for"));
    }

    @Test
    @Tag("thorough")
    void byDefaultAnIdleLoopAndAnImmediateChainOutlastABlockedLoopWithNoWarning() throws Exception {
        try (PhaseLoop idle = orders.start();
                PhaseLoop yielding =
                        orders.closeGracePeriod(Duration.ofMillis(50)).start();
                PhaseLoop blocked = orders.stallThreshold(Duration.ofSeconds(3)).start()) {
            idle.submit(() -> Promise.resolve(1)).get();
            yielding.execute(() -> Offenders.yieldForever(yielding));
            block(blocked);

            assertThat(warnings.next()).contains("one callback is blocking it", "blockUntilReleased");
            assertThat(warnings.take()).isEmpty();
            release.release();
        }
    }

    @Test
    void blockedCallbackIsReportedAfterTheConfiguredThreshold() throws Exception {
        try (PhaseLoop loop = orders.stallThreshold(Duration.ofMillis(100)).start()) {
            loop.submit(() -> loop.immediate()).get();
            block(loop);

            // On a loaded machine, starting up may itself have been a stall of this length.
            String warning = warnings.next();
            while (!warning.contains("blockUntilReleased")) {
                warning = warnings.next();
            }
            assertThat(warning).contains("one callback is blocking it", "offload()");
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
            assertThat(List.of(warnings.next(), warnings.next()))
                    .satisfiesExactlyInAnyOrder(
                            warning -> assertThat(warning).contains("inbox", "has reached its limit"),
                            warning -> assertThat(warning).contains("one callback is blocking it"));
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
