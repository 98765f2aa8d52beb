package io.phaseloop.closing;

import static io.phaseloop.support.Waits.await;
import static io.phaseloop.support.Waits.failureOf;
import static io.phaseloop.support.Waits.onLoop;
import static io.phaseloop.support.Waits.onOtherThread;
import static io.phaseloop.support.Waits.until;
import static io.phaseloop.support.Waits.untilCollected;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.Internals;
import io.phaseloop.LoopClosedException;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.PortFixture;
import io.phaseloop.Promise;
import io.phaseloop.Resolvers;
import io.phaseloop.spi.Admission;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.spi.SchedulerPort;
import io.phaseloop.spi.Task;
import io.phaseloop.spi.Worker;
import io.phaseloop.support.EachScheduler;
import io.phaseloop.support.Gate;
import io.phaseloop.support.Warnings;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** The first stage of closing: what prolongs it, what does not, and what it admits. */
class FinishingTest extends PortFixture {
    @Test
    void callFinishesThroughTimersThatItStartsWhileClosing() {
        CompletableFuture<String> call = loop.submit(
                () -> loop.sleep(900).thenCompose(slept -> loop.sleep(900)).then(slept -> "rested"));
        loop.setInterval(() -> log.add("beat"), 700);

        assertThat(closeAndTell()).hasMillis(1800);
        assertThat(call).isCompletedWithValue("rested");
        assertThat(log).containsExactly("beat", "beat");
    }

    @Test
    void timersKeepAlivesAndBridgesAloneDoNotProlongIt() {
        loop.setTimeout(() -> log.add("timeout"), 5);
        loop.setInterval(() -> log.add("interval"), 5);
        loop.sleep(5).thenRun(() -> log.add("sleep"));
        loop.keepAlive();
        Promise.from(new CompletableFuture<>());

        assertThat(closeAndTell()).isZero();
        assertThat(log).isEmpty();
    }

    @Test
    void callThatNothingCouldSettleInTimeFailsAtOnce() {
        CompletableFuture<Void> call = loop.submit(() -> loop.sleep(4001));
        loop.setInterval(() -> log.add("unref'd"), 5).unref();
        loop.keepAlive();

        assertThat(closeAndTell()).isZero();
        assertThat(failureOf(call)).isInstanceOf(LoopClosedException.class);
    }

    @Test
    void callThatAnIntervalNeverSettlesFailsOnceNoBeatIsDueInTime() {
        CompletableFuture<Object> call =
                loop.submit(() -> Promise.withResolvers().promise());
        loop.setInterval(() -> {}, 1500);

        assertThat(closeAndTell()).hasSeconds(3);
        assertThat(failureOf(call)).isInstanceOf(LoopClosedException.class);
    }

    @EachScheduler
    void onlyOneShotDelaysThatWerePendingAndAreDueInTimeProlongIt(Phase phase) {
        Worker worker = new Worker(loop.schedulers().get(phase), Admission.LIMITED);
        Runnable chain = () -> {
            log.add("pending");
            worker.schedule(new Task(() -> log.add("begun while closing")), MILLISECONDS.toNanos(5));
        };
        worker.schedule(new Task(chain), MILLISECONDS.toNanos(900));
        onOtherThread(() -> worker.schedule(new Task(() -> log.add("foreign")), MILLISECONDS.toNanos(800)));
        worker.schedule(new Task(() -> log.add("too late")), MILLISECONDS.toNanos(4001));
        worker.schedulePeriodically(new Task(() -> log.add("periodic")), MILLISECONDS.toNanos(1000), 1);

        try (Warnings warnings = new Warnings()) {
            assertThat(closeAndTell()).hasMillis(900);
            assertThat(warnings.about(loop)).singleElement().asString().contains("cancelled 3 delayed or periodic");
        }
        assertThat(log).containsExactly("foreign", "pending");
    }

    @EachScheduler
    void periodicTaskThatIsAlwaysOverdueDoesNotProlongIt(Phase phase) {
        new Worker(loop.schedulers().get(phase), Admission.LIMITED).schedulePeriodically(new Task(() -> {}), 0, 0);

        try (Warnings warnings = new Warnings()) {
            assertThat(closeAndTell()).isLessThanOrEqualTo(Duration.ofMillis(1));
            assertThat(warnings.about(loop)).singleElement().asString().contains("cancelled 1 delayed or periodic");
        }
    }

    @Test
    void whileACallIsOutSchedulersAdmitTasksAndNewCallsAreRefused() {
        CompletableFuture<String> elsewhere = new CompletableFuture<>();
        try (PhaseLoop started = patient()) {
            CompletableFuture<String> call = started.submit(() -> Promise.from(
                    elsewhere.thenApplyAsync(String::trim, started.schedulers().check())));
            onLoop(started, () -> null);
            started.shutdown();

            assertThatThrownBy(() -> started.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
            assertThatThrownBy(() -> await(started.call(() -> 1))).isInstanceOf(RejectedExecutionException.class);
            assertThatThrownBy(SchedulerPort.of(started)::beginCall).isInstanceOf(RejectedExecutionException.class);
            assertThat(started.metrics().refusedTasks()).isEqualTo(3);
            elsewhere.complete(" answer ");
            assertThat(await(call)).isEqualTo("answer");
        }
    }

    @Test
    void delayThatHasNotYetArrivedAlreadyAdmitsContinuations() {
        try (PhaseLoop started = patient();
                Gate gate = Gate.hold(started)) {
            new Worker(started.schedulers().timers(), Admission.LIMITED)
                    .schedule(new Task(() -> log.add("delay")), MILLISECONDS.toNanos(1));
            started.shutdown();
            started.schedulers().poll().execute(() -> log.add("continuation"));
            gate.open();
        }
        assertThat(log).containsExactly("continuation", "delay");
    }

    @Test
    void callFinishesThroughAWatchedChannel() throws IOException {
        Pipe pipe = Pipe.open();
        try (PhaseLoop started = patient();
                Pipe.SinkChannel sink = pipe.sink()) {
            CompletableFuture<String> call = started.submit(() -> {
                Resolvers<String> read = Promise.withResolvers();
                started.watch(pipe.source(), SelectionKey.OP_READ, operations -> read.resolve("read"));
                return read.promise();
            });
            shutDownAndAwaitClosing(started);
            sink.write(ByteBuffer.allocate(1));

            assertThat(await(call)).isEqualTo("read");
        }
    }

    @Test
    void cancellingTheLastCallFromAnotherThreadWakesTheLoopForTheCut() {
        CompletableFuture<Object> never = new CompletableFuture<>();
        PhaseLoop started = patient();
        CompletableFuture<Object> call = started.submit(() -> Promise.from(never));
        shutDownAndAwaitClosing(started);
        call.cancel(false);

        assertThat(failureOf(started.terminated())).isNull();
        assertThat(never).isNotDone();
    }

    @Test
    void workElsewhereThatAnAdapterKnowsOfCountsForItsCall() {
        AtomicBoolean elsewhere = new AtomicBoolean(true);
        SchedulerPort port = SchedulerPort.of(loop);
        port.beginCall();
        port.addWorkElsewhere(elsewhere::get);
        loop.shutdown();
        driver.runUntilIdle();
        assertThat(port.isCut()).isFalse();

        port.deliver(() -> elsewhere.set(false));
        driver.runUntilIdle();
        assertThat(loop.isTerminated()).isTrue();
    }

    @Test
    void cleaningUpAfterALateCutDoesNotWaitForTheLogger() {
        try (Warnings warnings = new Warnings()) {
            CompletableFuture<Integer> loggedBeforeCleanUp = new CompletableFuture<>();
            var unused = loop.submit(() -> Promise.from(new CompletableFuture<Object>())
                    .andFinally(() ->
                            loggedBeforeCleanUp.complete(warnings.about(loop).size())));
            loop.shutdown();
            driver.runUntilIdle();
            Internals.passCutDeadline(loop);
            driver.runUntilIdle();

            assertThat(loggedBeforeCleanUp).isCompletedWithValue(0);
            assertThat(warnings.about(loop)).hasSize(1);
        }
    }

    @Test
    void atFourFifthsOfTheGracePeriodTheCutComesAndTheLogNamesWhatHeldIt() {
        CompletableFuture<Object> never = new CompletableFuture<>();
        CompletableFuture<Object> call = loop.submit(() -> Promise.from(never));
        try (Warnings warnings = new Warnings()) {
            // The watchdog's part is played by hand, so that no real second need pass.
            loop.shutdown();
            driver.runUntilIdle();
            assertThat(call).isNotDone();
            Internals.passCutDeadline(loop);
            driver.runUntilIdle();

            assertThat(warnings.about(loop))
                    .singleElement()
                    .asString()
                    .contains("four fifths", "1 unfinished call(s)", "pending CompletionStage");
        }
        assertThat(failureOf(call)).isInstanceOf(LoopClosedException.class);
        assertThat(failureOf(loop.terminated())).isNull();
    }

    @Test
    void delayedTasksAreNeverRefusedForLackOfRoomAndCancelledOnesDoNotPileUp() {
        try (PhaseLoop started = PhaseLoop.builder().inboxLimit(1).start();
                Gate gate = Gate.hold(started)) {
            Worker worker = new Worker(started.schedulers().timers(), Admission.LIMITED);
            Task first = new Task(() -> {});
            WeakReference<Task> cancelled = new WeakReference<>(first);
            worker.schedule(first, HOURS.toNanos(1));
            first.cancel();
            first = null;
            for (int i = 0; i < 10_000; i++) {
                Worker child = worker.newChild();
                Task task = new Task(() -> {});
                assertThat(child.schedule(task, HOURS.toNanos(1))).isTrue();
                (i % 2 == 0 ? (Runnable) task::cancel : (Runnable) child::dispose).run();
            }
            assertThat(worker.schedule(new Task(() -> log.add("kept")), 1)).isTrue();

            assertThat(started.metrics().inboxDepth()).isOne();
            untilCollected("the first task", cancelled);
            gate.open();
        }
        assertThat(log).containsExactly("kept");
    }

    /** Returns how much virtual time closing took. */
    private Duration closeAndTell() {
        loop.shutdown();
        driver.await(loop.terminated());
        return driver.clock().elapsed();
    }

    private static PhaseLoop patient() {
        return PhaseLoop.builder().closeGracePeriod(Duration.ofMinutes(5)).start();
    }

    private static void shutDownAndAwaitClosing(PhaseLoop started) {
        started.shutdown();
        until("closing has begun", LoopPort.of(started)::isClosing);
    }
}
