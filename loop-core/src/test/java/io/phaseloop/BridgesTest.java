package io.phaseloop;

import static io.phaseloop.support.Waits.untilCollected;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** {@code submit}, {@code Promise.from} and {@code toFuture}. */
class BridgesTest extends PortFixture {
    @Test
    void submitRunsInPollAndGivesTheOutcomeToAnotherThread() {
        try (PhaseLoop started = PhaseLoop.start()) {
            assertThat(started.submit(() -> Promise.resolve(started.phase())).join())
                    .isEqualTo(Phase.POLL);
            assertThatThrownBy(started.submit(() -> Promise.reject(failure))::get)
                    .cause()
                    .isSameAs(failure);
            assertThatThrownBy(started.submit(() -> {
                        throw failure;
                    })::get)
                    .cause()
                    .isSameAs(failure);
            assertThatThrownBy(started.submit(() -> null)::get).hasMessageContaining("returned null");
        }
    }

    @Test
    void submitThatIsCancelledBeforeItBeginsIsSkipped() {
        loop.submit(() -> Promise.resolve(log.add("began"))).cancel(false);
        driver.runUntilIdle();
        assertThat(log).isEmpty();
    }

    @Test
    void cancellingOrTimingOutASubmitAbortsItsSignal() {
        CompletableFuture<Void> cancelled = loop.submit(this::sleepUntilAborted);
        CompletableFuture<Void> timedOut = loop.submit(this::sleepUntilAborted);
        driver.advanceBy(Duration.ofMillis(1));
        assertThat(thrownElsewhere(() -> cancelled.cancel(false))).isNull();
        assertThat(thrownElsewhere(() -> timedOut.completeExceptionally(new TimeoutException())))
                .isNull();
        driver.runUntilIdle();
        assertThat(log).containsExactly(CancellationException.class, TimeoutException.class);
        assertThat(driver.clock().currentTimeMillis()).isEqualTo(1);
    }

    private Promise<Void> sleepUntilAborted(AbortSignal signal) {
        signal.onAbort(reason -> log.add(reason.getClass()));
        return loop.sleep(1000, signal);
    }

    @Test
    void taskThatFailsByItselfDoesNotAbortItsSignal() {
        CompletableFuture<Object> future = loop.submit(signal -> {
            signal.onAbort(log::add);
            return Promise.reject(failure);
        });
        assertThatThrownBy(() -> driver.await(future)).isSameAs(failure);
        assertThat(log).isEmpty();
    }

    @Test
    void closingFinishesTheSubmitsThatCanAndFailsTheRest() {
        PhaseLoop started = PhaseLoop.start();
        CompletableFuture<String> quick =
                started.submit(() -> started.immediate().then(none -> "done"));
        CompletableFuture<Void> slow = started.submit(() -> started.sleep(600_000));
        started.close();
        assertThat(quick).isCompletedWithValue("done");
        assertThatThrownBy(slow::join).hasCauseInstanceOf(LoopClosedException.class);
        assertThatThrownBy(() -> started.submit(() -> Promise.resolve(1)))
                .isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void waitingForOurFutureOnTheLoopsThreadThrows() {
        CompletableFuture<Integer> submitted = loop.submit(() -> Promise.resolve(1));
        for (ThrowingCallable wait : List.<ThrowingCallable>of(
                submitted::join,
                submitted::get,
                () -> submitted.get(1, SECONDS),
                submitted.thenApply(n -> n + 1).copy()::join,
                Promise.resolve(1).toFuture()::join,
                loop.terminated().toCompletableFuture()::join)) {
            assertThatThrownBy(wait).isInstanceOf(IllegalStateException.class).hasMessageContaining("would block");
        }
        driver.runUntilIdle();
        assertThat(submitted.join()).isEqualTo(1);
    }

    @Test
    void loopDoesNotKeepAFutureThatIsDone() {
        WeakReference<Object> submitted = new WeakReference<>(loop.submit(() -> Promise.resolve(1)));
        WeakReference<Object> converted = new WeakReference<>(Promise.resolve(1).toFuture());
        driver.runUntilIdle();
        untilCollected("the future", submitted);
        untilCollected("the future", converted);
    }

    @Test
    void cancellingAFutureLeavesItsPromiseToOthers() {
        Promise<String> shared = loop.sleep(5).then(slept -> "value");
        shared.toFuture().cancel(true);
        assertThat(driver.await(shared)).isEqualTo("value");
    }

    @Test
    void futureAskedForAfterTheEndHasTheOutcomeIfThereWasOne() {
        Promise<Integer> settled = Promise.resolve(1);
        Promise<Object> pending = Promise.withResolvers().promise();
        driver.close();
        assertThat(settled.toFuture()).isCompletedWithValue(1);
        assertThatThrownBy(pending.toFuture()::join).hasCauseInstanceOf(LoopClosedException.class);
    }

    @Test
    void pendingStageKeepsARunAlive() {
        CompletableFuture<String> stage = new CompletableFuture<>();
        PhaseLoop.run(running -> {
            Promise.from(stage).thenAccept(log::add);
            running.setImmediate(() -> {
                log.add(running.activeResources().size());
                new Thread(() -> stage.complete("value")).start();
            });
        });
        assertThat(log).containsExactly(1, "value");
    }

    @Test
    void stageThatIsCompleteAlreadyStillSettlesInPoll() {
        loop.setImmediate(() -> log.add("check"));
        Promise.from(CompletableFuture.completedStage("poll")).thenAccept(log::add);
        loop.queuePendingCallback(() -> log.add("pending"));
        driver.runUntilIdle();
        assertThat(log).containsExactly("pending", "poll", "check");
    }

    @Test
    void stagesFailureOrCancellationArrivesUnwrapped() {
        assertThat(reasonOf(Promise.from(CompletableFuture.failedFuture(failure).thenApply(value -> value))))
                .isSameAs(failure);
        CompletableFuture<Object> stage = new CompletableFuture<>();
        Promise<Object> promise = Promise.from(stage);
        stage.cancel(false);
        assertThat(reasonOf(promise)).isInstanceOf(CancellationException.class);
    }

    @Test
    void abortCancelsTheStageWhetherItComesBeforeOrAfter() {
        AbortController controller = new AbortController();
        CompletableFuture<Object> before = new CompletableFuture<>();
        CompletableFuture<Object> after = new CompletableFuture<>();
        Promise<Object> waiting = Promise.from(before, controller.signal());
        controller.abort(failure);
        assertThat(reasonOf(waiting)).isInstanceOf(AbortException.class).cause().isSameAs(failure);
        assertThat(reasonOf(Promise.from(after, controller.signal()))).cause().isSameAs(failure);
        assertThat(List.of(before, after)).allMatch(CompletableFuture::isCancelled);
        assertThat(loop.activeResources()).isEmpty();
    }

    @Test
    void stageThatOffersNoFutureIsAbandonedQuietly() {
        CompletableFuture<Object> stage = new CompletableFuture<>() {
            @Override
            public CompletableFuture<Object> toCompletableFuture() {
                throw new UnsupportedOperationException();
            }
        };
        assertThat(reasonOf(Promise.from(stage, AbortSignal.timeout(5)))).isInstanceOf(AbortException.class);
    }

    @Test
    void closingLeavesAPendingStageAloneAndDeliversACompleteOne() {
        CompletableFuture<Object> pending = new CompletableFuture<>();
        Promise.from(pending).catchingAccept(reason -> log.add(reason.getClass()));
        Promise.from(CompletableFuture.completedFuture("value")).thenAccept(log::add);
        driver.close();
        assertThat(pending).isNotDone();
        assertThat(log).containsExactly("value", LoopClosedException.class);
    }

    @Test
    void abortedLoopLeavesItsStagesAloneAndFailsItsFuturesWithTheCause() {
        CompletableFuture<Object> stage = new CompletableFuture<>();
        CompletableFuture<CompletableFuture<Object>> future = new CompletableFuture<>();
        assertThatThrownBy(() -> PhaseLoop.run(running -> {
                    future.complete(Promise.from(stage).toFuture());
                    throw failure;
                }))
                .isSameAs(failure);
        assertThat(stage).isNotDone();
        assertThatThrownBy(future.join()::join)
                .hasCauseInstanceOf(LoopClosedException.class)
                .hasRootCause(failure);
    }
}
