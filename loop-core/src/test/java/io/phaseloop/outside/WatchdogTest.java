package io.phaseloop.outside;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.PhaseLoop;
import io.phaseloop.internal.watchdog.Inspection;
import io.phaseloop.internal.watchdog.Watchdog;
import io.phaseloop.support.Waits;
import io.phaseloop.support.Warnings;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

/** The watchdog's thread. StallWatchTest, on a clock of its own, covers what each look concludes. */
class WatchdogTest {
    @Test
    void runningLoopIsWatchedWithItsOwnThreshold() {
        try (PhaseLoop loop = impatientLoop()) {
            // A diagnosis takes at most two looks, each counted as at most 2 ms, however busy the machine is.
            assertThat(stallWarning(loop)).containsPattern("poll phase for [1-4] ms");
        }
    }

    @Test
    void inspectionThatThrowsIsReportedAndTheOthersGoOn() throws Exception {
        Error failure = new Error("the logger is broken");
        CompletableFuture<Throwable> reported = new CompletableFuture<>();
        CountDownLatch looks = new CountDownLatch(3);
        Runnable broken = () -> {
            if (!reported.isDone()) {
                Thread.currentThread().setUncaughtExceptionHandler((thread, thrown) -> {
                    thread.setUncaughtExceptionHandler(null);
                    reported.complete(thrown);
                });
                throw failure;
            }
        };
        List<Inspection> inspections = List.of(new Look(broken), new Look(looks::countDown));
        Watchdog.watch(inspections);
        try {
            looks.await();
        } finally {
            Watchdog.unwatch(inspections);
        }
        assertThat(reported).isCompletedWithValue(failure);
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

    private static PhaseLoop impatientLoop() {
        return PhaseLoop.builder().stallThreshold(Duration.ofMillis(1)).start();
    }

    /** Blocks the loop until the watchdog has noticed. */
    private static String stallWarning(PhaseLoop loop) {
        Semaphore release = new Semaphore(0);
        try (Warnings warnings = new Warnings()) {
            // A new iteration, since the watchdog may have warned of an earlier one before we listened.
            Waits.await(loop.submit(() -> loop.immediate()));
            Waits.until("the loop is seen to turn", () -> !loop.metrics().isStalled());
            loop.execute(release::acquireUninterruptibly);
            Waits.until("there is a warning", () -> !warnings.about(loop).isEmpty());
            return warnings.about(loop).get(0);
        } finally {
            release.release();
        }
    }

    private record Look(Runnable action) implements Inspection {
        @Override
        public void inspect(long nowNanos) {
            action.run();
        }

        @Override
        public long napNanos() {
            return 1;
        }
    }

    /** Runs in a JVM of its own, where no other test's loop keeps the watchdog. */
    static final class Census {
        private Census() {}

        public static void main(String[] args) throws Exception {
            System.out.println("no loop: " + watchdogs().size());
            PhaseLoop first = running(PhaseLoop.start());
            PhaseLoop second = running(impatientLoop());
            System.out.println("two loops: " + watchdogs().size());
            Thread watchdog = watchdogs().get(0);
            System.out.println("daemon: " + watchdog.isDaemon());
            first.close();
            stallWarning(second);
            System.out.println("alive with one loop: " + watchdog.isAlive());
            second.close();
            watchdog.join();
            System.out.println("none left: " + watchdogs().size());
            PhaseLoop.run(
                    loop -> System.out.println("a later loop: " + watchdogs().size()));
        }

        private static PhaseLoop running(PhaseLoop loop) throws Exception {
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
