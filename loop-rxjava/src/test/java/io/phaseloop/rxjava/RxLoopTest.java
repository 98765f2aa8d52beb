package io.phaseloop.rxjava;

import static io.phaseloop.rxjava.RxLoop.emitOn;
import static io.phaseloop.rxjava.RxTesting.awaitDone;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.AbortController;
import io.phaseloop.AbortException;
import io.phaseloop.AsyncLocal;
import io.phaseloop.LoopClosedException;
import io.phaseloop.LoopDriver;
import io.phaseloop.PerPhase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.functions.Function;
import io.reactivex.rxjava3.observers.TestObserver;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import io.reactivex.rxjava3.schedulers.SchedulerRunnableIntrospection;
import io.reactivex.rxjava3.schedulers.Schedulers;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What is particular to RxJava. What it shares with Reactor is tested in conformance. */
@SuppressWarnings("try") // A registration is only there to be closed.
class RxLoopTest {
    private final LoopDriver driver = PhaseLoop.builder().driver();
    private final PhaseLoop loop = driver.loop();
    private final PerPhase<Scheduler> on = RxLoop.schedulers(loop);
    private final List<String> log = new ArrayList<>();

    @AfterEach
    void closeLoopAndResetPlugins() {
        driver.close();
        RxJavaPlugins.reset();
    }

    private void note(Object label) {
        log.add(label + " " + loop.phase());
    }

    @Test
    void scheduleHookIsAppliedOncePerSubmission() {
        RxJavaPlugins.setScheduleHandler(task -> {
            log.add("hook");
            return () -> {
                log.add("wrapped");
                task.run();
            };
        });
        on.check().scheduleDirect(() -> {});
        Disposable direct = on.check().schedulePeriodicallyDirect(() -> {}, 5, 5, MILLISECONDS);
        Disposable ofWorker = on.check().createWorker().schedulePeriodically(() -> {}, 5, 5, MILLISECONDS);
        driver.advanceBy(Duration.ofMillis(10));
        direct.dispose();
        ofWorker.dispose();
        assertThat(log).filteredOn("hook"::equals).hasSize(3);
        assertThat(log).filteredOn("wrapped"::equals).hasSize(5);
    }

    @Test
    void failingPeriodicTaskIsReportedOnceAndStops() {
        RxJavaPlugins.setErrorHandler(failure -> log.add(failure.getMessage()));
        Runnable failing = () -> {
            throw new IllegalStateException("boom");
        };
        Disposable periodic = on.timers().schedulePeriodicallyDirect(failing, 5, 5, MILLISECONDS);
        driver.runUntilIdle();
        assertThat(log).containsExactly("boom");
        assertThat(periodic.isDisposed()).isTrue();
    }

    @Test
    void refusalIsADisposedHandleAndOnlyAClosedLoopIsReported() {
        RxJavaPlugins.setErrorHandler(
                failure -> log.add(failure.getCause().getClass().getSimpleName()));
        Scheduler.Worker worker = on.check().createWorker();
        worker.dispose();
        assertThat(worker.schedule(() -> {})).isSameAs(Disposable.disposed());
        assertThat(log).isEmpty();
        driver.close();
        assertThat(on.check().scheduleDirect(() -> {})).isSameAs(Disposable.disposed());
        assertThat(log).containsExactly("RejectedExecutionException");
    }

    @Test
    void shutdownLeavesTheLoopOpenAndStartUndoesIt() {
        on.check().shutdown();
        assertThat(on.check().scheduleDirect(() -> note("refused"))).isSameAs(Disposable.disposed());
        on.check().start();
        on.check().scheduleDirect(() -> note("restarted"));
        driver.runUntilIdle();
        assertThat(log).containsExactly("restarted CHECK");
    }

    @Test
    void fullInboxRefusesNothing() {
        AtomicInteger runs = new AtomicInteger();
        CompletableFuture<Void> released = new CompletableFuture<>();
        try (PhaseLoop small = PhaseLoop.builder().inboxLimit(8).start()) {
            Scheduler poll = RxLoop.schedulers(small).poll();
            small.execute(released::join);
            for (int i = 0; i < 5000; i++) {
                poll.scheduleDirect(runs::incrementAndGet);
            }
            released.complete(null);
        }
        assertThat(runs).hasValue(5000);
    }

    @Test
    void observableHasACallbackPerSignalAndNothingFusesAcrossIt() {
        Observable.fromIterable(List.of(1, 2))
                .map(value -> value + " " + loop.phase())
                .concatWith(Observable.error(new IOException()))
                .compose(emitOn(on.check()))
                .doOnEach(signal -> loop.nextTick(() -> log.add("tick")))
                .map(value -> value + " " + loop.phase())
                .onErrorReturn(failure -> "error " + loop.phase())
                .concatMap(
                        value -> Observable.timer(1, MILLISECONDS, on.timers()).map(tick -> value))
                .doOnNext(log::add)
                .subscribe();
        driver.runUntilIdle();
        assertThat(log).containsExactly("tick", "tick", "tick", "1 MAIN CHECK", "2 MAIN CHECK", "error CHECK");
    }

    @Test
    void outcomeOfASingleMaybeOrCompletableIsOneCallback() {
        AsyncLocal<String> request = new AsyncLocal<>();
        request.run("A", () -> {
            Single.fromCallable(loop::phase)
                    .compose(emitOn(on.check()))
                    .doOnSuccess(this::note)
                    .subscribe();
            loop.setImmediate(() -> note("between"));
            Maybe.empty()
                    .compose(emitOn(on.check()))
                    .doOnComplete(() -> note(request.get()))
                    .subscribe();
            Maybe.just("maybe")
                    .compose(emitOn(on.timers()))
                    .doOnSuccess(this::note)
                    .subscribe();
            Completable.error(new IOException())
                    .compose(emitOn(on.nextTick()))
                    .doOnError(failure -> note("error"))
                    .onErrorComplete()
                    .subscribe();
        });
        driver.runUntilIdle();
        assertThat(log).containsExactly("error NEXT_TICK", "MAIN CHECK", "between CHECK", "A CHECK", "maybe TIMERS");
    }

    @Test
    void everyTypeHearsDisposalAbortAndClosing() {
        TestObserver<Integer> disposed =
                Single.just(1).compose(emitOn(on.check())).test();
        disposed.dispose();
        AbortController controller = new AbortController(loop);
        List<TestObserver<?>> aborted = neverEnding(RxLoop.abortOn(controller.signal()));
        List<TestObserver<?>> closed = neverEnding(emitOn(on.check()));
        controller.abort();
        driver.close();
        disposed.assertEmpty();
        aborted.forEach(observer -> observer.assertError(AbortException.class));
        closed.forEach(observer -> observer.assertError(LoopClosedException.class));
    }

    private static List<TestObserver<?>> neverEnding(LoopTransformer<Object> operator) {
        return List.of(
                Observable.never().compose(operator).test(),
                Single.never().compose(operator).test(),
                Maybe.never().compose(operator).test(),
                Completable.never().compose(operator).test());
    }

    @Test
    void schedulerOfNoLoopIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> emitOn(Schedulers.trampoline()))
                .withMessageContaining("RxLoop.schedulers()");
    }

    @Test
    void singleAndCompletableCrossToPromisesAndBack() {
        awaitDone(driver, RxLoop.singleFromPromise(loop, () -> RxLoop.toPromise(Single.just(1))))
                .assertResult(1);
        awaitDone(driver, RxLoop.completableFromPromise(loop, () -> RxLoop.toPromise(Completable.complete())))
                .assertResult();
        awaitDone(driver, RxLoop.singleFromPromise(loop, () -> Promise.resolve()))
                .assertFailure(NoSuchElementException.class);
    }

    @Test
    void runTakesEveryType() {
        assertThat(RxLoop.<Long>runSingle(own -> Single.timer(1, MILLISECONDS))).isZero();
        assertThat(RxLoop.<String>runMaybe(own -> Maybe.empty())).isNull();
        assertThatThrownBy(() -> RxLoop.runCompletable(own -> Completable.error(new IOException())))
                .isInstanceOf(IOException.class);
    }

    @Test
    void installMovesTimeOperatorsAndPutsTheOldHandlerBack() {
        Function<Scheduler, Scheduler> before = stock -> stock;
        RxJavaPlugins.setComputationSchedulerHandler(before);
        try (var unused = RxLoop.install(loop)) {
            Flowable<Long> hours = Flowable.interval(1, HOURS)
                    .take(3)
                    .concatWith(Flowable.<Long>never().timeout(1, HOURS))
                    .map(tick -> driver.clock().elapsed().toHours());
            awaitDone(driver, hours).assertFailure(TimeoutException.class, 1L, 2L, 3L);
        }
        assertThat(RxJavaPlugins.getComputationSchedulerHandler()).isSameAs(before);
    }

    @Test
    void blockingGuardThrowsOnlyInsideACallbackAndChainsToTheOldHandler() {
        RxJavaPlugins.setOnBeforeBlocking(() -> !log.add("asked"));
        try (var unused = RxLoop.installBlockingGuard()) {
            assertThatIllegalStateException().isThrownBy(RxLoop::installBlockingGuard);
            assertThat(Completable.never().blockingAwait(1, MILLISECONDS)).isFalse();
            loop.setImmediate(() -> log.add(Single.<String>never().blockingGet()));
            assertThatIllegalStateException().isThrownBy(driver::runUntilIdle).withMessageContaining("block");
        }
        assertThat(log).containsExactly("asked");
        assertThat(RxJavaPlugins.isFailOnNonBlockingScheduler()).isFalse();
    }

    @Test
    void everyHandleGivesItsRunnableEvenOnceDisposed() {
        Runnable task = () -> {};
        Scheduler.Worker worker = on.check().createWorker();
        for (Disposable handle : List.of(
                on.check().scheduleDirect(task),
                on.check().scheduleDirect(task, 1, HOURS),
                on.check().schedulePeriodicallyDirect(task, 1, 1, HOURS),
                worker.schedule(task),
                worker.schedulePeriodically(task, 1, 1, HOURS))) {
            handle.dispose();
            assertThat(((SchedulerRunnableIntrospection) handle).getWrappedRunnable())
                    .isSameAs(task);
        }
    }
}
