package io.phaseloop.reactor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.PhaseLoop;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.Scannable;
import reactor.core.Scannable.Attr;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

@SuppressWarnings("try") // A registration is only there to be closed.
class ReactorSchedulerTest extends OnDrivenLoop {
    @AfterEach
    void resetHooks() {
        Schedulers.resetOnScheduleHook("test");
        Schedulers.resetOnHandleError("test");
        Thread.currentThread().setUncaughtExceptionHandler(null);
    }

    @Test
    void scheduleHookIsAppliedOncePerSubmission() {
        Schedulers.onScheduleHook("test", task -> {
            log.add("hook");
            return () -> {
                log.add("wrapped");
                task.run();
            };
        });
        on.check().createWorker().schedule(() -> {}, 1, MILLISECONDS);
        Disposable periodic = on.check().schedulePeriodically(() -> {}, 5, 5, MILLISECONDS);
        driver.advanceBy(Duration.ofMillis(10));
        periodic.dispose();
        assertThat(log).containsExactly("hook", "hook", "wrapped", "wrapped", "wrapped");
    }

    @Test
    void failingPeriodicTaskIsReportedAsReactorDoesAndGoesOn() {
        Thread.currentThread().setUncaughtExceptionHandler((thread, e) -> log.add("thread " + e.getMessage()));
        Schedulers.onHandleError("test", (thread, e) -> log.add("hook " + e.getMessage()));
        Runnable failing = () -> {
            throw new IllegalStateException("boom");
        };
        Disposable periodic = on.timers().schedulePeriodically(failing, 5, 5, MILLISECONDS);
        driver.advanceBy(Duration.ofMillis(10));
        periodic.dispose();
        assertThat(log).containsExactly("thread boom", "hook boom", "thread boom", "hook boom");
    }

    @Test
    void handleIsDisposedOnceItsTaskHasRun() {
        Disposable task = on.check().schedule(() -> {});
        assertThat(task.isDisposed()).isFalse();
        driver.runUntilIdle();
        assertThat(task.isDisposed()).isTrue();
    }

    @Test
    void disposedSchedulerRejectsAndOperatorsSaySo() {
        Scheduler check = on.check();
        check.init();
        check.init();
        check.dispose();
        assertThat(check.isDisposed()).isTrue();
        assertThatThrownBy(() -> check.schedule(() -> {})).isInstanceOf(RejectedExecutionException.class);
        assertThatIllegalStateException().isThrownBy(check::init);
        StepVerifier.create(Mono.just(1).hide().subscribeOn(check))
                .expectError(RejectedExecutionException.class)
                .verify(Duration.ofSeconds(10));
    }

    @Test
    void disposedWorkerRejects() {
        Scheduler.Worker worker = on.check().createWorker();
        worker.dispose();
        assertThat(worker.isDisposed()).isTrue();
        assertThatThrownBy(() -> worker.schedule(() -> {}, 1, MILLISECONDS))
                .isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void closedLoopRejectsAndOperatorsSaySo() {
        driver.close();
        assertThat(on.check().isDisposed()).isTrue();
        assertThatThrownBy(() -> on.check().schedule(() -> {}))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("has ended");
        StepVerifier.create(Flux.range(0, 3).subscribeOn(on.check()))
                .expectError(RejectedExecutionException.class)
                .verify(Duration.ofSeconds(10));
    }

    @Test
    void fullInboxRejects() {
        CompletableFuture<Void> released = new CompletableFuture<>();
        try (PhaseLoop small = PhaseLoop.builder().inboxLimit(8).start()) {
            Scheduler poll = ReactorLoop.schedulers(small).poll();
            small.execute(released::join);
            assertThatThrownBy(() -> Flux.range(0, 5000).toIterable().forEach(i -> poll.schedule(() -> {})))
                    .isInstanceOf(RejectedExecutionException.class)
                    .hasMessageContaining("full");
            released.complete(null);
        }
    }

    @Test
    void gracefulDisposalWaitsForAcceptedTasks() {
        on.check().schedule(() -> log.add("task"), 5, MILLISECONDS);
        on.check().disposeGracefully().doOnSuccess(done -> log.add("disposed")).subscribe();
        assertThatThrownBy(() -> on.check().schedule(() -> {})).isInstanceOf(RejectedExecutionException.class);
        driver.runUntilIdle();
        assertThat(log).containsExactly("task", "disposed");
    }

    @Test
    void blockingThrowsInsideACallbackButNotBetweenAdvances() {
        Mono<Integer> ready = Mono.just(1).map(value -> value + 1);
        assertThat(ready.block()).isEqualTo(2);
        loop.setImmediate(() -> Mono.never().block());
        assertThatIllegalStateException().isThrownBy(driver::runUntilIdle).withMessageContaining("blocking");
    }

    @Test
    void blockingThrowsOnALoopThatHasNoReactorScheduler() {
        assertThatIllegalStateException()
                .isThrownBy(() -> PhaseLoop.run(other -> Flux.never().blockFirst()))
                .withMessageContaining("blocking");
    }

    @Test
    void installLeavesOtherSchedulersAlone() {
        Scheduler.Worker elastic;
        Scheduler own;
        try (var unused = ReactorLoop.install(loop)) {
            elastic = Schedulers.boundedElastic().createWorker();
            own = Schedulers.newParallel("own", 1);
        }
        CompletableFuture<String> elasticThread = new CompletableFuture<>();
        elastic.schedule(() -> elasticThread.complete(Thread.currentThread().getName()));
        assertThat(elasticThread.join()).startsWith("boundedElastic");
        assertThat(Mono.fromCallable(() -> Thread.currentThread().getName())
                        .subscribeOn(own)
                        .block())
                .startsWith("own");
        elastic.dispose();
        own.dispose();
    }

    @Test
    void scheduleHookRunsOnceForATaskThatFails() {
        Thread.currentThread().setUncaughtExceptionHandler((thread, e) -> log.add("reported"));
        Schedulers.onScheduleHook("test", task -> {
            log.add("hook");
            return task;
        });
        on.check().schedule(() -> {
            throw new IllegalStateException("boom");
        });
        driver.runUntilIdle();
        assertThat(log).containsExactly("hook", "reported");
    }

    @Test
    void givingUpOnGracefulDisposalDropsNoErrorAndLeavesOthersWaiting() {
        Hooks.onErrorDropped(failure -> log.add("dropped " + failure));
        try {
            on.check().schedule(() -> log.add("task"), 2000, MILLISECONDS);
            Mono<Void> disposal = on.check().disposeGracefully();
            disposal.timeout(Duration.ofMillis(50), on.timers()).subscribe(null, late -> log.add("timed out"));
            disposal.subscribe(null, null, () -> log.add("disposed"));
            driver.runUntilIdle();
        } finally {
            Hooks.resetOnErrorDropped();
        }
        assertThat(log).containsExactly("timed out", "task", "disposed");
    }

    @Test
    void schedulersWorkersAndEmitOnAnswerAScan() {
        Scheduler check = on.check();
        Scannable scheduler = Scannable.from(check);
        Scannable worker = Scannable.from(check.createWorker());
        assertThat(scheduler.name()).isEqualTo(check.toString());
        assertThat(scheduler.scan(Attr.CAPACITY)).isEqualTo(1);
        assertThat(worker.name()).isEqualTo(check + ".worker");
        assertThat(worker.scan(Attr.PARENT)).isSameAs(check);
        for (Object hop : List.of(
                Flux.never().transform(ReactorLoop.emitOn(check)), Mono.never().transform(ReactorLoop.emitOn(check)))) {
            assertThat(Scannable.from(hop).scan(Attr.RUN_ON)).isSameAs(check);
            assertThat(Scannable.from(hop).scan(Attr.RUN_STYLE)).isEqualTo(Attr.RunStyle.ASYNC);
        }
        assertThat(scheduler.scan(Attr.TERMINATED)).isFalse();
        check.dispose();
        assertThat(scheduler.scan(Attr.TERMINATED)).isTrue();
        assertThat(scheduler.scan(Attr.CANCELLED)).isTrue();
    }

    @Test
    void installTakesOnlyParallelWhateverAnotherThreadAsksFor() {
        Scheduler single = Schedulers.single();
        Scheduler elastic = Schedulers.boundedElastic();
        AtomicBoolean over = new AtomicBoolean();
        CompletableFuture<Void> asker = CompletableFuture.runAsync(() -> {
            while (!over.get()) {
                assertThat(Schedulers.parallel().isDisposed()).isFalse();
                assertThat(Schedulers.single()).isSameAs(single);
                assertThat(Schedulers.boundedElastic()).isSameAs(elastic);
            }
        });
        try {
            for (int round = 0; round < 500; round++) {
                try (var unused = ReactorLoop.install(loop)) {
                    Scheduler own = Schedulers.newParallel("parallel", 1, true);
                    // Only the loop's clock stands at zero.
                    assertThat(Schedulers.parallel().now(MILLISECONDS)).isZero();
                    assertThat(own.now(MILLISECONDS)).isPositive();
                    own.dispose();
                }
            }
        } finally {
            over.set(true);
        }
        asker.join();
        assertThat(single.isDisposed() || elastic.isDisposed()).isFalse();
    }

    @Test
    void offloadSchedulerReportsAFailureAndDisposesGracefully() {
        List<String> heard = new CopyOnWriteArrayList<>();
        Schedulers.onHandleError("test", (thread, e) -> heard.add(e.getMessage()));
        Scheduler offload = ReactorLoop.offload(loop);
        offload.schedule(
                () -> {
                    Thread.currentThread()
                            .setUncaughtExceptionHandler((thread, e) -> thread.setUncaughtExceptionHandler(null));
                    throw new IllegalStateException("boom");
                },
                5,
                MILLISECONDS);
        offload.disposeGracefully().subscribe(null, null, () -> heard.add("disposed"));
        driver.runUntilIdle();
        assertThat(heard).containsExactly("boom", "disposed");
    }

    @Test
    void offloadThatTheExecutorRefusesIsReported() {
        Thread.currentThread().setUncaughtExceptionHandler((thread, e) -> log.add(e.getMessage()));
        Executor full = task -> {
            throw new RejectedExecutionException("full");
        };
        PhaseLoop.builder()
                .offloadExecutor(full)
                .run(own -> ReactorLoop.offload(own).schedule(() -> log.add("ran")));
        assertThat(log).containsExactly("full");
    }
}
