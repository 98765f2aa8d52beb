package io.phaseloop.reactor;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.PhaseLoop;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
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
}
