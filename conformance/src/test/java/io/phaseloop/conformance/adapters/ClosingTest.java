package io.phaseloop.conformance.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.AbortController;
import io.phaseloop.AbortSignal;
import io.phaseloop.LoopClosedException;
import io.phaseloop.LoopDriver;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.spi.TestPort;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.subjects.MaybeSubject;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The two stages of closing, as the schedulers and bridges meet them. */
class ClosingTest extends OnDrivenLoop {
    private static final Duration SOON = Duration.ofMillis(900);
    private static final Duration TOO_LATE = Duration.ofHours(1);

    private final AbortSignal never = new AbortController(loop).signal();

    @ParameterizedTest
    @EnumSource
    void acceptedCallsAndDelaysFinish(Library library) {
        View timers = library.view(loop, Phase.TIMERS);
        var bridged = library.<Long>fromPromise(
                        loop, signal -> library.toPromise(timers.timer(SOON).firstElement(), signal))
                .test();
        var slept = library.<String>fromPromise(loop, signal -> loop.sleep(SOON).then(done -> "rested"))
                .test();
        var timedOut = timers.timeout(Flowable.never(), SOON, Flowable.error(new TimeoutException()))
                .test();
        var timer = library.view(loop, Phase.CHECK).timer(SOON).test();
        driver.advanceBy(Duration.ofMillis(200));
        closeGracefully();
        bridged.assertResult(0L);
        slept.assertResult("rested");
        timedOut.assertFailure(TimeoutException.class);
        timer.assertResult(0L);
        assertThat(millis()).isEqualTo(900);
    }

    @ParameterizedTest
    @EnumSource
    void callWaitsForAnotherThreadWhoseContinuationsAreStillAdmitted(Library library) throws Exception {
        MaybeSubject<String> upstream = MaybeSubject.create();
        PhaseLoop started = PhaseLoop.start();
        Maybe<String> reply =
                library.view(started, Phase.CHECK).hop(upstream.toFlowable()).firstElement();
        CompletableFuture<Void> closing = new CompletableFuture<>();
        var call = library.<String>fromPromise(started, signal -> {
                    started.shutdown();
                    started.setImmediate(() -> closing.complete(null));
                    return library.toPromise(reply, signal);
                })
                .test();
        closing.join();
        library.fromPromise(started, signal -> Promise.resolve("too late"))
                .test()
                .assertFailure(RejectedExecutionException.class);
        upstream.onSuccess("answer");
        started.close();
        call.await().assertResult("answer");
    }

    @ParameterizedTest
    @EnumSource
    void periodicTasksAndDistantDelaysDoNotProlongClosing(Library library) {
        View timers = library.view(loop, Phase.TIMERS);
        timers.everyMillis(10, () -> log.add("tick"));
        library.offload(loop).everyMillis(10, () -> log.add("tick"));
        timers.schedule(() -> log.add("too late"), TOO_LATE.toNanos());
        closeGracefully();
        assertThat(log).isEmpty();
        assertThat(millis()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void callThatCannotFinishInTimeFailsAtOnce(Library library) {
        var call = library.fromPromise(loop, signal -> loop.sleep(TOO_LATE)).test();
        closeGracefully();
        call.assertFailure(LoopClosedException.class);
        assertThat(millis()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void shutdownNowCutsACallThatCouldHaveFinishedAndAbortsItsSignal(Library library) {
        var call = library.fromPromise(loop, signal -> {
                    signal.onAbort(reason -> log.add(reason.getClass().getSimpleName()));
                    return loop.sleep(SOON).andFinally(() -> log.add("finally"));
                })
                .test();
        driver.close();
        call.assertFailure(LoopClosedException.class);
        assertThat(log).containsExactlyInAnyOrder("LoopClosedException", "finally");
        assertThat(millis()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void abortOfTheLoopAbortsTheSignalOfACall(Library library) {
        List<AbortSignal> signals = new ArrayList<>();
        var call = library.fromPromise(loop, signal -> {
                    signals.add(signal);
                    return loop.sleep(SOON);
                })
                .test();
        TestPort.of(loop).abort(new IOException());
        assertThatThrownBy(driver::runUntilIdle).isInstanceOf(IOException.class);
        call.assertFailure(LoopClosedException.class);
        assertThat(signals).singleElement().matches(AbortSignal::aborted);
    }

    @ParameterizedTest
    @EnumSource
    void rejectionByTheCutIsNeverUnhandled(Library library) {
        Promise<Object> derived = library.toPromise(Maybe.never(), never).then(value -> value);
        CompletableFuture<Object> seen =
                library.<Object>toPromise(Maybe.never(), never).toFuture();
        closeGracefully();
        assertThat(loop.terminated()).isCompleted();
        assertThat(List.of(seen, derived.toFuture())).allMatch(CompletableFuture::isCompletedExceptionally);
    }

    @ParameterizedTest
    @EnumSource
    void busyLoopIsNeverTakenForATimeoutAndKeepsNoCancelledDelays(Library library) {
        try (LoopDriver busy = PhaseLoop.builder().inboxLimit(8).driver()) {
            View timers = library.view(busy.loop(), Phase.TIMERS);
            List<WeakReference<Runnable>> early = new ArrayList<>();
            elsewhere(() -> {
                for (int i = 0; i < 10; i++) {
                    Runnable task = () -> log.add("cancelled");
                    early.add(new WeakReference<>(task));
                    timers.schedule(task, TOO_LATE.toNanos()).close();
                }
                timers.timeout(Flowable.range(0, 50_000), TOO_LATE, Flowable.empty())
                        .count()
                        .test()
                        .assertResult(50_000L);
            });
            assertCollected(early);
        }
    }

    @ParameterizedTest
    @EnumSource
    void runReturnsAKnownOutcomeAndInterruptsWhatIsStillOffloaded(Library library) throws Exception {
        CountDownLatch blocked = new CountDownLatch(2);
        CountDownLatch interrupted = new CountDownLatch(2);
        Runnable block = () -> {
            try {
                blocked.countDown();
                new CountDownLatch(1).await();
            } catch (InterruptedException expected) {
                interrupted.countDown();
            }
        };
        String result = library.run(PhaseLoop.builder().closeGracePeriod(TOO_LATE), own -> {
            library.offload(own).schedule(block, 0);
            Flowable<String> slow = library.fromPromise(
                    own,
                    signal -> own.offload(() -> {
                        block.run();
                        return "slow";
                    }));
            Flowable<String> call = slow.replay().autoConnect(0);
            blocked.await();
            return library.view(own, Phase.TIMERS).timeout(call, Duration.ofMillis(1), Flowable.just("fallback"));
        });
        assertThat(result).isEqualTo("fallback");
        interrupted.await();
    }
}
