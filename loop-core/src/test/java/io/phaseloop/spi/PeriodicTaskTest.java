package io.phaseloop.spi;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.Phase;
import io.phaseloop.support.EachScheduler;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PeriodicTaskTest extends WorkerFixture {
    private final RuntimeException boom = new IllegalStateException("boom");

    @EachScheduler
    void rateIsFixedHoweverLongEachRunTakes(Phase phase) {
        worker(phase).schedulePeriodically(slowTask(3), 5 * MILLI, 10 * MILLI);
        advance(40);

        assertThat(times).containsExactly(5L, 15L, 25L, 35L);
        assertThat(phases).containsOnly(phase);
    }

    @EachScheduler
    void missedRunsAreCaughtUpAndTheBeatIsKept(Phase phase) {
        worker(phase).schedulePeriodically(task("beat"), 10 * MILLI, 10 * MILLI);
        advance(15);
        busy(30);
        advance(15);

        assertThat(times).containsExactly(10L, 45L, 45L, 45L, 50L, 60L);
        assertThat(phases).containsOnly(phase);
    }

    @EachScheduler
    void fractionOfAMillisecondInThePeriodDoesNotAddUp(Phase phase) {
        worker(phase).schedulePeriodically(task("beat"), MILLI, 3 * MILLI / 2);
        advance(151);

        assertThat(log).hasSize(101);
    }

    @EachScheduler
    void taskSlowerThanItsPeriodLetsTheLoopTurnBetweenRuns(Phase phase) {
        checkLoopTurns(phase, MILLI);
    }

    @EachScheduler
    void taskWithNoPeriodLetsTheLoopTurnBetweenRuns(Phase phase) {
        checkLoopTurns(phase, 0);
    }

    private void checkLoopTurns(Phase phase, long periodNanos) {
        Worker worker = worker(phase);
        List<Long> iterations = new ArrayList<>();
        Task task = new Task(() -> {
            iterations.add(loop.metrics().iterations());
            busy(5);
            if (iterations.size() == 20) {
                worker.dispose();
            }
        });
        loop.setTimeout(() -> worker.schedulePeriodically(task, 0, periodNanos), 1);
        loop.setTimeout(() -> log.add("timer ran while the task " + (task.isOver() ? "was over" : "went on")), 30);
        driver.runUntilIdle();

        assertThat(iterations).hasSize(20).doesNotHaveDuplicates();
        assertThat(log).containsExactly("timer ran while the task went on");
    }

    @Test
    void failureIsUncaughtAndStopsTheTaskByDefault() {
        Task task = new Task(this::fail);
        worker(Phase.CHECK).schedulePeriodically(task, 0, MILLI);
        driver.runUntilIdle();

        assertThat(uncaught).containsExactly(boom);
        assertThat(task.isOver()).isTrue();
    }

    @Test
    void adapterMayTakeTheFailureAndGoOn() {
        Task task = new Task(this::fail) {
            @Override
            protected boolean onFailure(Throwable failure) {
                log.add(failure.getMessage());
                return log.size() < 3;
            }
        };
        worker(Phase.CHECK).schedulePeriodically(task, 0, MILLI);
        driver.runUntilIdle();

        assertThat(log).containsExactly("boom", "boom", "boom");
        assertThat(uncaught).isEmpty();
    }

    private void fail() {
        throw boom;
    }

    private Task slowTask(long millis) {
        return new Task(() -> {
            note("slow");
            busy(millis);
        });
    }
}
