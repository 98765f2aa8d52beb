package io.phaseloop.spi;

import static io.phaseloop.support.Waits.onOtherThread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.Phase;
import io.phaseloop.support.EachScheduler;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class WorkerOrderTest extends WorkerFixture {
    @Test
    void undelayedTaskOnTheLoopIsExactlyTheNodeCall() {
        loop.setTimeout(() -> note("timeout"), 0);
        worker(Phase.TIMERS).schedule(task("timers"));
        worker(Phase.CHECK).schedule(task("check"));
        loop.setImmediate(() -> note("immediate"));
        worker(Phase.POLL).schedule(task("poll"));
        loop.queueMicrotask(() -> note("queued"));
        worker(Phase.MICROTASK).schedule(task("microtask"));
        worker(Phase.NEXT_TICK).schedule(task("nextTick"));
        loop.nextTick(() -> note("tick"));
        driver.runUntilIdle();

        assertThat(String.join(" ", log))
                .isEqualTo("nextTick tick queued microtask poll check immediate timeout timers");
    }

    @EachScheduler
    void undelayedTasksAreFifoWhicheverThreadsSubmit(Phase phase) {
        checkFifo(phase, 0);
    }

    @EachScheduler
    void equalDelaysAreFifoWhicheverThreadsSubmit(Phase phase) {
        checkFifo(phase, 3 * MILLI);
    }

    private void checkFifo(Phase phase, long delayNanos) {
        Worker worker = worker(phase);
        Random random = new Random(7);
        List<String> names = IntStream.range(0, 120).mapToObj(Integer::toString).toList();
        for (String name : names) {
            Runnable submit = () -> worker.schedule(task(name), delayNanos);
            if (random.nextBoolean()) {
                onOtherThread(submit);
            } else {
                submit.run();
            }
            switch (random.nextInt(8)) {
                case 0 -> driver.runOneIteration();
                case 1, 2 -> driver.busy(Duration.ofNanos(random.nextLong(2 * MILLI)));
                default -> {}
            }
        }
        driver.runUntilIdle();

        assertThat(log).isEqualTo(names);
        assertThat(phases).containsOnly(phase);
    }

    @Test
    void foreignTaskOfThePollWorkerRunsInThePollPhaseInWhichItArrives() {
        onOtherThread(() -> worker(Phase.POLL).schedule(task("poll")));
        loop.setImmediate(() -> note("immediate"));
        driver.runUntilIdle();

        assertThat(log).containsExactly("poll", "immediate");
    }

    @EachScheduler
    void foreignDelayCountsFromItsSubmission(Phase phase) {
        onOtherThread(() -> worker(phase).schedule(task("foreign"), 10 * MILLI));
        busy(6);
        loop.setTimeout(() -> note("later timer"), 10);
        driver.runUntilIdle();

        assertThat(log).containsExactly("foreign", "later timer");
        assertThat(times).containsExactly(10L, 16L);
    }

    @EachScheduler
    void delaysRoundUpToWholeMilliseconds(Phase phase) {
        worker(phase).schedule(task("tiny"), 1);
        worker(phase).schedule(task("just over"), 2 * MILLI + 1);
        driver.runUntilIdle();

        assertThat(times).containsExactly(1L, 3L);
        assertThat(phases).containsOnly(phase);
    }

    @Test
    void delayedTaskRunsInItsTimerOnTheTimersWorkerAndIsQueuedByItOnTheOthers() {
        worker(Phase.CHECK).schedule(task("check"), 5 * MILLI);
        worker(Phase.POLL).schedule(task("poll"), 5 * MILLI);
        worker(Phase.TIMERS).schedule(task("timers"), 5 * MILLI);
        worker(Phase.MICROTASK).schedule(task("microtask"), 5 * MILLI);
        loop.setTimeout(() -> note("timeout"), 5);
        driver.runUntilIdle();

        assertThat(log).containsExactly("timers", "microtask", "timeout", "poll", "check");
        assertThat(times).containsOnly(5L);
    }

    @EachScheduler
    void negativeDelayIsNoneAndTheLongestNeverWrapsRound(Phase phase) {
        Worker worker = worker(phase);
        advance(5);
        Runnable submit = () -> {
            worker.schedule(task("longest"), Long.MAX_VALUE);
            worker.schedulePeriodically(task("longest first delay"), Long.MAX_VALUE, 1);
            worker.schedule(task("negative"), Long.MIN_VALUE);
            worker.schedulePeriodically(task("once"), -1, Long.MAX_VALUE);
        };
        submit.run();
        onOtherThread(submit);
        driver.advanceBy(Duration.ofDays(365 * 200));

        assertThat(log).containsExactly("negative", "once", "negative", "once");
        assertThat(times).containsOnly(phase == Phase.TIMERS ? 6L : 5L);
    }

    @Test
    void taskCannotBeScheduledTwice() {
        Task task = task("once");
        worker(Phase.CHECK).schedule(task);

        assertThatThrownBy(() -> worker(Phase.POLL).schedule(task)).hasMessageContaining("scheduled before");
        driver.runUntilIdle();
        assertThat(phases).containsExactly(Phase.CHECK);
    }
}
