package io.phaseloop.driving;

import static java.time.Duration.ZERO;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.LoopClosedException;
import io.phaseloop.LoopDriver;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class LoopDriverTest {
    private final LoopDriver driver = PhaseLoop.builder().driver();
    private final PhaseLoop loop = driver.loop();
    private final List<String> log = new ArrayList<>();

    @AfterEach
    void close() {
        driver.close();
    }

    private Runnable note(String label) {
        return () -> log.add(label + "@" + driver.clock().elapsed().toMillis());
    }

    @Test
    void advanceIncludesItsLastInstantAndNoMore() {
        loop.setTimeout(() -> loop.setImmediate(note("after ten")), 10);
        loop.setTimeout(note("eleven"), 11);

        driver.advanceBy(ofMillis(10).minusNanos(1));
        assertThat(log).isEmpty();
        driver.advanceBy(Duration.ofNanos(1));

        assertThat(log).containsExactly("after ten@10");
        assertThat(driver.clock().elapsed()).isEqualTo(ofMillis(10));
    }

    @Test
    void clockNeverGoesBack() {
        driver.advanceTo(ofMillis(7));
        driver.advanceTo(ofMillis(3));

        assertThat(driver.clock().elapsed()).isEqualTo(ofMillis(7));
        assertThatThrownBy(() -> driver.advanceBy(ofMillis(-1))).hasMessageContaining("not negative");
    }

    @Test
    void longestAdvanceRunsEveryTimerThatCanEverBeDue() {
        loop.setTimeout(note("century"), Duration.ofDays(36_500));
        loop.setTimeout(note("never"), Long.MAX_VALUE);

        driver.advanceBy(Duration.ofSeconds(Long.MAX_VALUE));

        assertThat(log).containsExactly("century@3153600000000");
    }

    @Test
    void codeBeforeTheFirstAdvanceIsMainAndCodeBetweenAdvancesIsOnePollCallback() {
        assertThat(loop.phase()).isEqualTo(Phase.MAIN);
        driver.advanceBy(ZERO);
        assertThat(loop.phase()).isEqualTo(Phase.POLL);

        loop.execute(note("poll"));
        loop.setTimeout(note("timeout"), 0);
        loop.setImmediate(note("immediate"));
        loop.nextTick(note("tick"));
        driver.busy(ofMillis(5));
        assertThat(log).isEmpty();
        driver.runUntilIdle();

        assertThat(log).containsExactly("tick@5", "immediate@5", "timeout@5", "poll@5");
    }

    @Test
    void busyCallbackCarriesTheClockPastTheTarget() {
        loop.setTimeout(() -> driver.busy(ofMillis(50)), 10);
        loop.setTimeout(note("late"), 30);

        driver.advanceBy(ofMillis(20));
        assertThat(driver.clock().elapsed()).isEqualTo(ofMillis(60));
        assertThat(log).isEmpty();
        driver.advanceBy(ZERO);

        assertThat(log).containsExactly("late@60");
    }

    @Test
    void runUntilIdleWaitsForNeitherUnrefdTimersNorKeepAlives() {
        loop.keepAlive();
        loop.setInterval(note("unref'd"), 4).unref();
        loop.setTimeout(note("last"), 10);

        driver.runUntilIdle();

        assertThat(log).containsExactly("unref'd@4", "unref'd@8", "last@10");
    }

    @Test
    void runningDryDoesNotEndTheLoop() {
        loop.onBeforeExit(note("beforeExit"));
        driver.runUntilIdle();
        driver.advanceBy(ofMillis(5));
        loop.setTimeout(note("again"), 1);
        driver.runUntilIdle();

        assertThat(log).containsExactly("beforeExit@0", "again@6", "beforeExit@6");
    }

    @Test
    void oneIterationRunsOneBatchOfImmediatesOrSleepsToTheNextTimer() {
        loop.setImmediate(() -> loop.setImmediate(note("second")));
        loop.setTimeout(note("timeout"), 10);

        driver.runOneIteration();
        assertThat(log).isEmpty();
        driver.runOneIteration();
        assertThat(log).containsExactly("second@0");
        driver.runOneIteration();
        assertThat(log).containsExactly("second@0", "timeout@10");
        driver.runOneIteration();
        assertThat(driver.clock().elapsed()).isEqualTo(ofMillis(10));
    }

    @Test
    void awaitStopsOnceThePromiseHasSettled() {
        loop.setTimeout(note("later"), 100);

        String value = driver.await(loop.sleep(20).then(nothing -> "value"));

        assertThat(value).isEqualTo("value");
        assertThat(driver.clock().elapsed()).isEqualTo(ofMillis(20));
        assertThat(log).isEmpty();
    }

    @Test
    void awaitThrowsTheReasonAndLeavesTheLoopRunning() {
        IOException reason = new IOException("refused");

        assertThatThrownBy(() -> driver.await(Promise.reject(reason))).isSameAs(reason);
        assertThatThrownBy(() -> driver.await(CompletableFuture.failedFuture(reason)))
                .isSameAs(reason);
        assertThat(driver.await(Promise.resolve(1))).isEqualTo(1);
    }

    @Test
    void awaitWaitsInRealTimeForAnotherThread() {
        CompletableFuture<String> answer = new CompletableFuture<>();
        loop.setTimeout(() -> new Thread(() -> answer.complete("far")).start(), 5);

        assertThat(driver.await(answer)).isEqualTo("far");
    }

    @Test
    void timeStandsStillForOffloadedWork() {
        CountDownLatch started = new CountDownLatch(1);
        loop.setTimeout(note("timeout"), 1);
        loop.offload(() -> {
                    started.await();
                    return 0;
                })
                .thenRun(note("work")::run);
        loop.setImmediate(started::countDown);

        driver.advanceBy(ofMillis(1));

        assertThat(log).containsExactly("work@0", "timeout@1");
    }

    @Test
    void waitForOtherThreadsHasALimitAndSaysWhatItWasFor() {
        try (LoopDriver hasty = PhaseLoop.builder().realTimeLimit(ofMillis(20)).driver()) {
            hasty.loop().offload(() -> 0, neverRun -> {});
            assertThatThrownBy(hasty::runUntilIdle).hasMessageContainingAll("20 ms of real time", "offloaded work");
        }
        try (LoopDriver hasty = PhaseLoop.builder().realTimeLimit(ofMillis(20)).driver()) {
            hasty.loop().keepAlive("the reply");
            assertThatThrownBy(() -> hasty.await(new CompletableFuture<>()))
                    .hasMessageContainingAll("await()", "the reply");
        }
    }

    @Test
    void iterationLimitStopsAnEndlessIntervalOnlyInAnAdvanceThatHasNoEnd() {
        driver.limitIterations(100);
        loop.setInterval(note("tick"), 1);

        driver.advanceBy(ofMillis(999));
        assertThat(log).hasSize(999);

        assertThatThrownBy(driver::runUntilIdle)
                .hasMessageContainingAll("100 iterations of runUntilIdle()", "interval of 1 ms");
    }

    @Test
    void iterationLimitStopsAChainThatKeepsTheClockFromMoving() {
        driver.limitIterations(100);
        spin();

        assertThatThrownBy(() -> driver.advanceBy(ofMillis(1))).hasMessageContainingAll("advanceBy()", "immediate");
    }

    private void spin() {
        loop.setImmediate(this::spin);
    }

    @Test
    void uncaughtExceptionIsThrownByTheAdvanceAndEndsTheLoop() {
        RuntimeException boom = new IllegalStateException("boom");
        loop.setImmediate(() -> {
            throw boom;
        });

        assertThatThrownBy(driver::runUntilIdle).isSameAs(boom);
        assertThatThrownBy(driver::runUntilIdle)
                .isInstanceOf(LoopClosedException.class)
                .hasCause(boom);
    }

    @Test
    void advancingFromACallbackOrAnotherThreadIsRefused() {
        assertThatThrownBy(CompletableFuture.runAsync(driver::runUntilIdle)::join)
                .hasMessageContaining("runUntilIdle() was called on thread");
        loop.nextTick(driver::runOneIteration);
        assertThatThrownBy(driver::runUntilIdle).hasMessageContaining("runOneIteration() was called inside a callback");
    }

    @Test
    void workOffloadedBetweenAdvancesCannotFinishAheadOfAnImmediate() {
        driver.runUntilIdle();
        loop.offload(() -> "offloaded", work -> CompletableFuture.runAsync(work).join())
                .thenAccept(log::add);
        loop.setImmediate(() -> log.add("immediate"));
        driver.runUntilIdle();
        assertThat(log).containsExactly("immediate", "offloaded");
    }

    @Test
    void closingRunsUndelayedWorkAndCancelsTheRest() {
        loop.setImmediate(note("immediate"));
        loop.setTimeout(note("delayed"), 5);

        driver.close();

        assertThat(log).containsExactly("immediate@0");
        assertThat(loop.terminated()).isCompleted();
    }
}
