package io.phaseloop.closing;

import static io.phaseloop.support.Waits.await;
import static io.phaseloop.support.Waits.failureOf;
import static io.phaseloop.support.Waits.onLoop;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.AbortController;
import io.phaseloop.AbortSignal;
import io.phaseloop.Internals;
import io.phaseloop.LoopClosedException;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.PhaseScheduler;
import io.phaseloop.PortFixture;
import io.phaseloop.Promise;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import io.phaseloop.spi.CloseNotice;
import io.phaseloop.spi.IoPort;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.support.Gate;
import io.phaseloop.support.Warnings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The second stage of closing: every wait is told, and nobody else's work is cancelled. */
class CutTest extends PortFixture {
    private static final Event<String> EVENT = Event.named("event");

    private final CompletableFuture<String> shared = new CompletableFuture<>();

    @Test
    void everyWaitFailsInAPhaseSoThatItsFinallyRunsAndNoneCountsAsUnhandled() {
        EventEmitter emitter = new EventEmitter(loop);
        AbortSignal unused = new AbortController().signal();
        List<Promise<?>> waits = List.of(
                loop.sleep(60_000),
                loop.sleep(60_000, unused),
                loop.sleep(60_000, AbortSignal.timeout(30_000)),
                emitter.once(EVENT),
                Promise.from(shared),
                Promise.from(shared, unused));
        waits.forEach(wait -> wait.then(value -> value).andFinally(() -> log.add(loop.phase())));
        Promise.any(waits);
        Promise.all(waits);
        List<CompletableFuture<?>> futures =
                waits.stream().<CompletableFuture<?>>map(Promise::toFuture).toList();
        loop.shutdown();
        driver.runUntilIdle();

        assertThat(log).hasSameSizeAs(waits).containsOnly(Phase.MICROTASK);
        assertThat(futures).allSatisfy(future -> assertThat(failureOf(future)).isInstanceOf(LoopClosedException.class));
        assertThat(shared).isNotDone();
        assertThat(unused.aborted()).isFalse();
    }

    @Test
    void failureOfAFinallyBlockStillCounts() {
        loop.sleep(60_000).andFinally(() -> {
            throw failure;
        });
        driver.close();

        assertThat(uncaught).containsExactly(failure);
        uncaught.clear();
    }

    @Test
    void anotherLoopsClosingIsAnOrdinaryRejectionOnAnOpenOne() {
        LoopClosedException other = new LoopClosedException("other", "closed", null);
        Promise.reject(other);
        driver.runUntilIdle();

        assertThat(uncaught).containsExactly(other);
        uncaught.clear();
    }

    @Test
    void retryLoopCannotSpinEvenWithNoDelay() {
        retry(60_000);
        driver.close();

        assertThat(log).containsExactly("attempt", "attempt");
    }

    private void retry(long delayMillis) {
        log.add("attempt");
        loop.sleep(delayMillis).catchingAccept(closed -> retry(0)).thenRun(() -> {});
    }

    @Test
    void runningDryIsNotClosing() {
        List<AbortSignal> timeout = new ArrayList<>();
        PhaseLoop.run(dry -> {
            timeout.add(AbortSignal.timeout(60_000));
            new EventEmitter(dry).once(EVENT).andFinally(() -> log.add("told"));
        });

        assertThat(log).isEmpty();
        assertThat(timeout.get(0).aborted()).isFalse();
    }

    @Test
    void signalOfACallIsAbortedAndCancelsTheStageThatItWasPassedWith() {
        CompletableFuture<String> call = loop.submit(signal -> {
            signal.onAbort(reason -> log.add(reason.getClass()));
            return Promise.from(shared, signal);
        });
        driver.close();

        assertThat(log).containsExactly(LoopClosedException.class);
        assertThat(shared).isCancelled();
        assertThat(failureOf(call)).isInstanceOf(LoopClosedException.class);
    }

    @Test
    void signalsAreAbortedAfterAnAbortOfTheLoopToo() {
        List<AbortSignal> signals = new ArrayList<>();
        assertThatThrownBy(() -> PhaseLoop.run(aborted -> {
                    signals.add(AbortSignal.timeout(60_000));
                    var unused = aborted.submit(signal -> {
                        signals.add(signal);
                        aborted.sleep(60_000, signal);
                        Promise.reject(failure);
                        return Promise.from(shared, signal);
                    });
                }))
                .isSameAs(failure);

        assertThat(signals)
                .hasSize(2)
                .allSatisfy(signal -> assertThat(signal.reason()).hasCause(failure));
        assertThat(shared).isCancelled();
    }

    @Test
    void signalIsAbortedEvenIfTheLoopIsBlockedForGood() {
        PhaseLoop started =
                PhaseLoop.builder().closeGracePeriod(Duration.ofMillis(20)).start();
        var unused = started.submit(signal -> Promise.from(shared, signal));
        try (Warnings warnings = new Warnings();
                Gate gate = Gate.hold(started)) {
            started.close();

            assertThat(failureOf(shared)).isInstanceOf(CancellationException.class);
            assertThat(failureOf(started.terminated())).isInstanceOf(LoopClosedException.class);
            gate.open();
            assertThat(warnings.about(started)).isNotEmpty();
        }
    }

    @Test
    void callsFailAtTheCutWhileOffloadedWorkIsStillAwaited() {
        List<Runnable> pool = new ArrayList<>();
        CompletableFuture<Object> call =
                loop.submit(() -> Promise.withResolvers().promise());
        loop.offload(() -> "done", pool::add).thenAccept(log::add);
        var unused = call.whenComplete((value, closed) -> {
            log.add(closed.getClass());
            loop.setImmediate(pool.get(0));
        });
        loop.shutdown();
        try (Warnings warnings = new Warnings()) {
            loop.setImmediate(() -> Internals.passCutDeadline(loop));
            driver.await(loop.terminated());
            assertThat(warnings.about(loop)).singleElement().asString().contains("offloaded work");
        }

        assertThat(log).containsExactly(LoopClosedException.class, "done");
    }

    @Test
    void shutdownNowRunsAcceptedTasksAndInterruptsWhatTheyOffload() {
        CountDownLatch never = new CountDownLatch(1);
        PhaseLoop started =
                PhaseLoop.builder().closeGracePeriod(Duration.ofMinutes(5)).start();
        CompletableFuture<Boolean> running = new CompletableFuture<>();
        CompletableFuture<Boolean> interrupted = new CompletableFuture<>();
        CompletableFuture<Object> early = started.submit(() -> started.offload(() -> {
            running.complete(true);
            try {
                never.await();
            } catch (InterruptedException e) {
                interrupted.complete(true);
            }
            return "too late";
        }));
        await(running);
        CompletableFuture<Boolean> late;
        CompletableFuture<String> plain;
        try (Gate gate = Gate.hold(started)) {
            late = started.submit(() -> started.offload(() -> never.await(1, TimeUnit.HOURS)));
            plain = started.call(() -> "plain");
            started.shutdownNow();
            assertThatThrownBy(() -> started.schedulers().check().execute(() -> {}))
                    .isInstanceOf(RejectedExecutionException.class);
            assertThat(started.isTerminated()).isFalse();
            gate.open();
        }

        assertThat(failureOf(started.terminated())).isNull();
        assertThat(started.isTerminated()).isTrue();
        assertThat(await(interrupted)).isTrue();
        assertThat(plain).isCompletedWithValue("plain");
        assertThat(List.of(failureOf(early), failureOf(late))).hasOnlyElementsOfType(LoopClosedException.class);
    }

    @Test
    void shutdownNowFinishesFileWritesAndWhatAFinallyBlockOffloads() {
        loop.sleep(60_000)
                .andFinallyCompose(() -> loop.offload(() -> "cleaned up").thenAccept(log::add));
        CompletableFuture<String> write = new CompletableFuture<>();
        IoPort.of(loop)
                .<String>offload(
                        IoPort.Work.WRITE, "write", write::get, done -> log.add(done.getOrThrow()), lost -> {});
        loop.sleep(60_000).andFinally(() -> write.complete("written"));
        driver.close();

        assertThat(log).containsExactlyInAnyOrder("cleaned up", "written");
    }

    @Test
    void shutdownNowCutsALoopThatIsAlreadyFinishing() {
        PhaseLoop started =
                PhaseLoop.builder().closeGracePeriod(Duration.ofMinutes(5)).start();
        CompletableFuture<String> call = started.submit(() -> Promise.from(shared));
        onLoop(started, () -> null);
        started.shutdown();
        started.shutdownNow();

        assertThat(failureOf(call)).isInstanceOf(LoopClosedException.class);
        assertThat(failureOf(started.terminated())).isNull();
    }

    @ParameterizedTest
    @EnumSource(names = {"NEXT_TICK", "MICROTASK", "CHECK", "POLL", "TIMERS"})
    void cutAndWaitersReachIntoAChainThatOnlyTheyCanEnd(Phase phase) {
        PhaseLoop started =
                PhaseLoop.builder().closeGracePeriod(Duration.ofMinutes(5)).start();
        CompletableFuture<Boolean> begun = new CompletableFuture<>();
        AtomicBoolean released = new AtomicBoolean();
        LoopPort.of(started).retainUntilClose(new CloseNotice() {
            @Override
            public void drained() {
                released.set(true);
            }
        });
        started.execute(() -> {
            // Many at once, so that timers too make their thousands of callbacks in a moment.
            for (int i = 0; i < 500; i++) {
                chain(started.schedulers().get(phase), released);
            }
            begun.complete(true);
        });
        await(begun);
        started.shutdownNow();

        assertThat(failureOf(started.terminated())).isNull();
    }

    private static void chain(PhaseScheduler scheduler, AtomicBoolean released) {
        if (!released.get()) {
            scheduler.execute(() -> chain(scheduler, released));
        }
    }
}
