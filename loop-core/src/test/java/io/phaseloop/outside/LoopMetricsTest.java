package io.phaseloop.outside;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.LoopDriver;
import io.phaseloop.LoopMetrics;
import io.phaseloop.PhaseLoop;
import io.phaseloop.VirtualClock;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class LoopMetricsTest {
    @Test
    void utilizationIsTheShareOfTimeAwakeAndStopsWithTheLoop() {
        VirtualClock clock = new VirtualClock();
        clock.busy(ofMillis(500));
        LoopMetrics metrics;
        try (LoopDriver driver = PhaseLoop.builder().clock(clock).driver()) {
            metrics = driver.loop().metrics();
            assertThat(metrics.utilization()).isZero();

            driver.loop().setTimeout(() -> driver.busy(ofMillis(25)), 30);
            driver.advanceBy(ofMillis(100));
        }
        clock.busy(ofMillis(500));

        assertThat(metrics.startNanos()).isEqualTo(ofMillis(500).toNanos());
        assertThat(metrics.activeNanos()).isEqualTo(ofMillis(25).toNanos());
        assertThat(metrics.idleNanos()).isEqualTo(ofMillis(75).toNanos());
        assertThat(metrics.utilization()).isEqualTo(0.25);
    }

    @Test
    void eachLinkOfAnImmediateChainIsAnIterationAndNoNextTickIs() {
        long[] seen = new long[3];
        PhaseLoop.run(loop -> {
            loop.nextTick(() -> seen[0] = loop.metrics().iterations());
            loop.setImmediate(() -> {
                loop.nextTick(() -> seen[1] = loop.metrics().iterations());
                loop.setImmediate(() -> seen[2] = loop.metrics().iterations());
            });
        });

        assertThat(seen).containsExactly(0, 1, 2);
    }

    @Test
    void latenessIsThatOfTheLatestTimerAndTheMaximumIsKept() {
        try (LoopDriver driver = PhaseLoop.builder().driver()) {
            LoopMetrics metrics = driver.loop().metrics();
            driver.loop().setTimeout(() -> {}, 10);
            driver.loop().setTimeout(() -> {}, 50);
            driver.busy(ofMillis(17));

            driver.advanceTo(ofMillis(20));
            assertThat(metrics.timerLatenessNanos()).isEqualTo(ofMillis(7).toNanos());
            driver.runUntilIdle();
            assertThat(metrics.timerLatenessNanos()).isZero();
            assertThat(metrics.maxTimerLatenessNanos()).isEqualTo(ofMillis(7).toNanos());
        }
    }

    @Test
    void anotherThreadReadsABlockedLoop() throws Exception {
        Semaphore entered = new Semaphore(0);
        Semaphore release = new Semaphore(0);
        try (PhaseLoop loop = PhaseLoop.start()) {
            LoopMetrics metrics = loop.metrics();
            loop.execute(() -> Offenders.blockUntilReleased(entered, release));
            entered.acquire();
            long idle = metrics.idleNanos();
            long active = metrics.activeNanos();
            for (int i = 0; i < 3; i++) {
                loop.execute(entered::release);
            }

            assertThat(metrics.inboxDepth()).isEqualTo(3);
            assertThat(metrics.idleNanos()).isEqualTo(idle);
            assertThat(metrics.activeNanos()).isGreaterThan(active);
            release.release();
            entered.acquire(3);
            assertThat(metrics.inboxDepth()).isZero();
        }
    }

    @Test
    void sleepCountsAsIdleBeforeItEnds() {
        try (PhaseLoop loop = PhaseLoop.start()) {
            LoopMetrics metrics = loop.metrics();
            while (metrics.idleNanos() == 0 && !Thread.currentThread().isInterrupted()) {
                Thread.onSpinWait();
            }
            long active = metrics.activeNanos();
            long idle = metrics.idleNanos();

            assertThat(metrics.utilization()).isStrictlyBetween(0.0, 1.0);
            assertThat(metrics.activeNanos()).isEqualTo(active);
            assertThat(metrics.idleNanos()).isGreaterThan(idle);
        }
    }
}
