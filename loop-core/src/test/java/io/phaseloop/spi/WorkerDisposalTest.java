package io.phaseloop.spi;

import static io.phaseloop.support.Waits.onOtherThread;
import static io.phaseloop.support.Waits.untilCollected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.Phase;
import io.phaseloop.support.EachScheduler;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class WorkerDisposalTest extends WorkerFixture {
    private static final long HOUR = 3_600_000 * MILLI;

    @EachScheduler
    void taskCancelledOnTheLoopNeverRunsAndHoldsNothing(Phase phase) {
        scheduleEveryKind(worker(phase)).forEach(Task::cancel);

        assertNothingRunsOrWaits();
    }

    @EachScheduler
    void taskCancelledFromAnotherThreadNeverRunsAndHoldsNothing(Phase phase) {
        List<Task> tasks = scheduleEveryKind(worker(phase));
        onOtherThread(() -> tasks.forEach(Task::cancel));

        assertNothingRunsOrWaits();
    }

    @Test
    void taskCancelledBeforeItIsScheduledSetsNoTimer() {
        Task task = task("cancelled");
        task.cancel();
        worker(Phase.CHECK).schedule(task, HOUR);

        assertNothingRunsOrWaits();
    }

    @Test
    void cancelReachesATaskBetweenItsTimerAndItsPhase() {
        Task task = task("cancelled");
        worker(Phase.CHECK).schedule(task, MILLI);
        loop.setTimeout(task::cancel, 1);
        advance(1);

        assertNothingRunsOrWaits();
    }

    @EachScheduler
    void disposingCancelsTheChildrensTasksAndRefusesNewOnes(Phase phase) {
        checkDisposal(phase, Worker::dispose);
    }

    @EachScheduler
    void disposingFromAnotherThreadDoesTheSame(Phase phase) {
        checkDisposal(phase, worker -> onOtherThread(worker::dispose));
    }

    private void checkDisposal(Phase phase, Consumer<Worker> dispose) {
        Worker parent = worker(phase);
        Worker child = parent.newChild();
        List<Task> tasks = new ArrayList<>(scheduleEveryKind(parent));
        tasks.addAll(scheduleEveryKind(child));
        tasks.addAll(scheduleEveryKind(parent.newChild()));
        dispose.accept(parent);

        assertThat(tasks).allMatch(Task::isOver);
        assertThat(child.schedule(task("refused"))).isFalse();
        assertNothingRunsOrWaits();
    }

    @Test
    void disposingAChildLeavesItsParentAndSiblings() {
        Worker parent = worker(Phase.CHECK);
        Worker child = parent.newChild();
        parent.newChild().schedule(task("sibling"), MILLI);
        child.schedule(task("disposed"), MILLI);
        parent.schedule(task("parent"), MILLI);
        child.dispose();
        driver.runUntilIdle();

        assertThat(log).containsExactly("sibling", "parent");
    }

    @EachScheduler
    void gracefulDisposalWaitsForAcceptedTasksAndStopsPeriodicOnes(Phase phase) {
        Worker worker = worker(phase);
        worker.schedulePeriodically(task("periodic"), 5 * MILLI, 5 * MILLI);
        worker.newChild().schedule(task("delayed"), 20 * MILLI);
        onOtherThread(() -> worker.schedule(task("foreign")));
        var unused = worker.disposeGracefully().thenRun(() -> note("done"));

        assertThat(worker.newChild().schedule(task("refused"))).isFalse();
        advance(100);
        assertThat(log).containsExactly("foreign", "delayed", "done");
        assertThat(worker.disposeGracefully().toCompletableFuture()).isCompleted();
    }

    @Test
    void gracefulDisposalWaitsForTheRunOfATaskThatCancelsItself() {
        Worker worker = worker(Phase.TIMERS);
        Task[] self = new Task[1];
        self[0] = new Task(() -> {
            self[0].cancel();
            note("body ends");
        });
        worker.schedule(self[0], MILLI);
        var unused = worker.disposeGracefully().thenRun(() -> note("done"));
        driver.runUntilIdle();

        assertThat(log).containsExactly("body ends", "done");
    }

    @Test
    void gracefulDisposalCompletesWhenTheLoopEndsOrHasEnded() {
        Worker worker = worker(Phase.CHECK);
        worker.schedule(task("never"), HOUR);
        CompletableFuture<Void> before = worker.disposeGracefully().toCompletableFuture();
        abort();

        assertThat(before).isCompleted();
        assertThat(worker(Phase.CHECK).disposeGracefully().toCompletableFuture())
                .isCompleted();
    }

    @EachScheduler
    void closingRunsUndelayedTasksAndCountsTheDelayedThatHearNothing(Phase phase) {
        Worker worker = worker(phase);
        List<Task> tasks = scheduleEveryKind(worker);
        worker.schedule(listening(), HOUR);
        driver.close();

        assertThat(log).containsExactlyInAnyOrder("undelayed", "undelayed", "dropped");
        assertThat(tasks).allMatch(Task::isOver);
        assertThat(warnings.about(loop)).singleElement().asString().contains("cancelled 4 delayed or periodic");
        assertThat(worker.schedule(task("refused"))).isFalse();
    }

    @EachScheduler
    void closingStopsAPeriodicTaskThatIsAlwaysOverdue(Phase phase) {
        Task task = new Task(() -> {
            note("run");
            loop.shutdown();
        });
        worker(phase).schedulePeriodically(task, 0, 0);
        driver.runUntilIdle();

        assertThat(log).hasSizeBetween(1, 2);
        assertThat(loop.terminated().toCompletableFuture()).isCompleted();
    }

    @EachScheduler
    void abortTellsEachTaskOnceWhereverItWaits(Phase phase) {
        Worker worker = worker(phase);
        Runnable submit = () -> {
            worker.schedule(listening());
            worker.schedule(listening(), HOUR);
        };
        onOtherThread(submit);
        submit.run();
        onOtherThread(submit);
        abort();

        assertThat(log).hasSize(6).containsOnly("dropped");
    }

    @Test
    void neitherTheLoopNorAParentRetainsAnIdleWorker() {
        Worker parent = worker(Phase.CHECK);
        Reference<Worker> child = useAndForget(parent.newChild());
        Reference<Worker> root = useAndForget(worker(Phase.TIMERS));

        untilCollected("the child", child);
        untilCollected("the worker", root);
        assertThat(parent.schedule(task("the parent was reachable throughout"))).isTrue();
    }

    private Reference<Worker> useAndForget(Worker worker) {
        List<Task> tasks = scheduleEveryKind(worker);
        worker.schedule(task("delayed"), MILLI);
        advance(5);
        tasks.forEach(Task::cancel);
        return new WeakReference<>(worker);
    }

    @Test
    void finishedOrCancelledTaskLetsGoOfItsBody() {
        List<Reference<Runnable>> bodies = new ArrayList<>();
        Task finished = new Task(trackedBody(bodies));
        Task cancelled = new Task(trackedBody(bodies));
        worker(Phase.CHECK).schedule(finished);
        worker(Phase.CHECK).schedule(cancelled, HOUR);
        onOtherThread(cancelled::cancel);
        advance(1);

        bodies.forEach(body -> untilCollected("the body", body));
        assertThat(List.of(finished, cancelled)).allMatch(Task::isOver);
    }

    private Runnable trackedBody(List<Reference<Runnable>> bodies) {
        Runnable body = () -> note("body");
        bodies.add(new WeakReference<>(body));
        return body;
    }

    /** An undelayed, a delayed and a periodic task from the loop, and the same three still on their way to it. */
    private List<Task> scheduleEveryKind(Worker worker) {
        List<Task> tasks = new ArrayList<>();
        Runnable submit = () -> {
            List<Task> three = List.of(task("undelayed"), task("delayed"), task("periodic"));
            worker.schedule(three.get(0));
            worker.schedule(three.get(1), HOUR);
            worker.schedulePeriodically(three.get(2), HOUR, HOUR);
            tasks.addAll(three);
        };
        submit.run();
        onOtherThread(submit);
        return tasks;
    }

    private Task listening() {
        return new Task(() -> note("ran")) {
            @Override
            protected boolean onDropped() {
                return log.add("dropped");
            }
        };
    }

    private void abort() {
        TestPort.of(loop).abort(new IllegalStateException("aborted"));
        assertThatThrownBy(driver::runUntilIdle).hasMessage("aborted");
    }

    private void assertNothingRunsOrWaits() {
        advance(0);
        assertThat(loop.activeResources()).isEmpty();
        driver.runUntilIdle();
        assertThat(log).isEmpty();
    }
}
