package io.phaseloop.conformance.adapters;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Registration;
import io.reactivex.rxjava3.core.Flowable;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class SchedulersTest extends OnDrivenLoop {
    @ParameterizedTest
    @MethodSource(Library.IN_EACH_PHASE)
    void continuationRunsInTheChosenPhaseHoweverItIsSubmitted(Library library, Phase phase) throws Exception {
        try (PhaseLoop started = PhaseLoop.start()) {
            View view = library.view(started, phase);
            BlockingQueue<Phase> seen = new LinkedBlockingQueue<>();
            Runnable record = () -> seen.add(started.phase());
            Runnable submit = () -> {
                view.hop(Flowable.just(1)).doOnNext(value -> record.run()).subscribe();
                view.schedule(record, 0);
                view.schedule(record, MILLISECONDS.toNanos(2));
                view.newWorker().afterMillis().accept(record, 2L);
            };
            submit.run();
            started.execute(submit);
            for (int i = 0; i < 8; i++) {
                assertThat(seen.take()).isEqualTo(phase);
            }
        }
    }

    @ParameterizedTest
    @MethodSource(Library.IN_EACH_PHASE)
    void taskFromTheLoopDoesNotOvertakeAnEarlierOneFromAnotherThread(Library library, Phase phase) throws Exception {
        try (PhaseLoop started = PhaseLoop.start()) {
            View.Tasks worker = library.view(started, phase).newWorker();
            BlockingQueue<String> order = new LinkedBlockingQueue<>();
            CountDownLatch loopIsHeld = new CountDownLatch(1);
            CompletableFuture<Void> foreignIsSubmitted = new CompletableFuture<>();
            started.execute(() -> {
                loopIsHeld.countDown();
                foreignIsSubmitted.join();
                worker.now().execute(() -> order.add("own"));
            });
            loopIsHeld.await();
            worker.now().execute(() -> order.add("foreign"));
            foreignIsSubmitted.complete(null);
            assertThat(List.of(order.take(), order.take())).containsExactly("foreign", "own");
        }
    }

    @ParameterizedTest
    @MethodSource(Library.IN_EACH_PHASE)
    void delaysRoundUpAndOnlyTheTimersSchedulerDelaysAnUndelayedTask(Library library, Phase phase) {
        View view = library.view(loop, phase);
        view.schedule(() -> log.add("negative " + millis()), -5);
        view.schedule(() -> log.add("1 ns " + millis()), 1);
        view.schedule(() -> log.add("2.5 ms " + millis()), 2_500_000);
        driver.runUntilIdle();
        assertThat(log).containsExactly("negative " + (phase == Phase.TIMERS ? 1 : 0), "1 ns 1", "2.5 ms 3");
    }

    @ParameterizedTest
    @EnumSource
    void hugeDelaysDoNotWrapAround(Library library) {
        View view = library.view(loop, Phase.CHECK);
        driver.advanceBy(Duration.ofSeconds(1));
        view.schedule(() -> log.add("never"), Long.MAX_VALUE);
        view.schedule(() -> log.add("30 days"), Duration.ofDays(30).toNanos());
        driver.advanceBy(Duration.ofDays(30).minusMillis(1));
        assertThat(log).isEmpty();
        driver.advanceBy(Duration.ofDays(3650));
        assertThat(log).containsExactly("30 days");
        view.dispose();
    }

    @ParameterizedTest
    @EnumSource
    void oneHandleCancelsTheTimerOrTheHopAfterIt(Library library) {
        View view = library.view(loop, Phase.CHECK);
        view.schedule(() -> log.add("in timer"), MILLISECONDS.toNanos(5)).close();
        Registration hopping = view.schedule(() -> log.add("in hop"), MILLISECONDS.toNanos(5));
        loop.setTimeout(hopping::close, 5);
        driver.runUntilIdle();
        assertThat(log).isEmpty();
    }

    @ParameterizedTest
    @MethodSource(Library.IN_EACH_PHASE)
    void periodicTaskKeepsItsRateAndCatchesUp(Library library, Phase phase) {
        Registration ticking = library.view(loop, phase).everyMillis(10, () -> {
            note(millis());
            if (log.size() == 1) {
                driver.busy(Duration.ofMillis(25));
            }
        });
        driver.advanceBy(Duration.ofMillis(50));
        ticking.close();
        assertThat(log).containsExactly("10 " + phase, "35 " + phase, "35 " + phase, "40 " + phase, "50 " + phase);
    }

    @ParameterizedTest
    @EnumSource
    void periodOfZeroOnNextTickLetsTheLoopTurn(Library library) {
        Registration spinning = library.view(loop, Phase.NEXT_TICK).everyMillis(0, () -> log.add("run"));
        loop.setImmediate(spinning::close);
        driver.runUntilIdle();
        assertThat(log).hasSizeBetween(1, 3);
    }

    @ParameterizedTest
    @MethodSource(Library.IN_EACH_PHASE)
    void disposalCancelsOnlyItsOwnTasks(Library library, Phase phase) {
        View kept = library.view(loop, phase);
        View disposed = library.view(loop, phase);
        View.Tasks disposedWorker = kept.newWorker();
        for (View.Tasks worker : List.of(disposedWorker, disposed.newWorker())) {
            worker.now().execute(() -> log.add("cancelled"));
            worker.afterMillis().accept(() -> log.add("cancelled"), 1000L);
        }
        kept.newWorker().afterMillis().accept(() -> log.add("kept"), 5L);
        disposedWorker.disposal().close();
        elsewhere(disposed::dispose);
        driver.runUntilIdle();
        assertThat(log).containsExactly("kept");
        assertThat(millis()).isEqualTo(5);
    }

    @ParameterizedTest
    @EnumSource
    void disposingOfARunningTaskDoesNotInterruptTheLoop(Library library) {
        Registration[] task = new Registration[1];
        task[0] = library.view(loop, Phase.CHECK)
                .schedule(
                        () -> {
                            elsewhere(task[0]::close);
                            log.add("interrupted: " + Thread.currentThread().isInterrupted());
                        },
                        0);
        driver.runUntilIdle();
        assertThat(log).containsExactly("interrupted: false");
    }

    @ParameterizedTest
    @EnumSource
    void nowIsVirtualTimeOrTheWallClock(Library library) {
        driver.advanceBy(Duration.ofHours(1));
        assertThat(library.view(loop, Phase.POLL).nowMillis()).isEqualTo(3_600_000);
        try (PhaseLoop started = PhaseLoop.start()) {
            long before = System.currentTimeMillis();
            assertThat(library.view(started, Phase.POLL).nowMillis()).isBetween(before, System.currentTimeMillis());
        }
    }

    @ParameterizedTest
    @EnumSource
    void nullTaskIsRefusedAtOnce(Library library) {
        assertThatNullPointerException()
                .isThrownBy(() -> library.view(loop, Phase.CHECK).schedule(null, 0))
                .withMessageContaining("null task");
    }

    @ParameterizedTest
    @EnumSource
    void millionCancelledTimeoutsLeaveNothingOnTheHeap(Library library) {
        View view = library.view(loop, Phase.TIMERS);
        view.startTimeout(Duration.ofHours(1)).close();
        long before = liveBytes();
        for (int i = 0; i < 1_000_000; i++) {
            view.startTimeout(Duration.ofHours(1).plusMillis(i % 1000)).close();
        }
        // The smallest object for each would be 16 MB.
        assertThat(liveBytes() - before).isLessThan(4_000_000);
        assertThat(loop.activeResources()).isEmpty();
        view.dispose();
    }

    private static long liveBytes() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
