package io.phaseloop.conformance.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.AbortController;
import io.phaseloop.AbortException;
import io.phaseloop.AsyncLocal;
import io.phaseloop.LoopClosedException;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.subjects.MaybeSubject;
import io.reactivex.rxjava3.subscribers.TestSubscriber;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class PromiseBridgesTest extends OnDrivenLoop {
    private final AbortController controller = new AbortController(loop);
    private final MaybeSubject<String> source = MaybeSubject.create();
    private final IOException failure = new IOException();

    @ParameterizedTest
    @EnumSource
    void functionRunsAtOnceOnTheLoopAndInPollFromElsewhereWithTheSubscribersValues(Library library) {
        AsyncLocal<String> request = new AsyncLocal<>();
        Flowable<String> call = library.<String>fromPromise(loop, signal -> {
                    note("call " + request.get());
                    return Promise.resolve("value");
                })
                .doOnNext(value -> note(value + " " + request.get()));
        request.run("A", call::subscribe);
        elsewhere(() -> request.run("B", call::subscribe));
        driver.runUntilIdle();
        assertThat(log).containsExactly("call A MAIN", "value A MICROTASK", "call B POLL", "value B MICROTASK");
    }

    @ParameterizedTest
    @EnumSource
    void nullIsEmptyAndFailuresArriveUnwrapped(Library library) {
        var empty = library.fromPromise(loop, signal -> Promise.resolve()).test();
        var rejected =
                library.fromPromise(loop, signal -> Promise.reject(failure)).test();
        var thrown = library.fromPromise(loop, signal -> {
                    throw failure;
                })
                .test();
        var missing = library.fromPromise(loop, signal -> null).test();
        driver.runUntilIdle();
        empty.assertResult();
        rejected.assertError(failure);
        thrown.assertError(failure);
        missing.assertError(error -> error.getMessage().contains("returned null"));
    }

    @ParameterizedTest
    @EnumSource
    void cancellingAbortsTheSignalOrSkipsTheCall(Library library) {
        Flowable<Void> sleeping = library.fromPromise(loop, signal -> {
            log.add("called");
            return loop.sleep(1000, signal);
        });
        TestSubscriber<Void> begun = sleeping.test();
        elsewhere(begun::cancel);
        elsewhere(() -> sleeping.test().cancel());
        driver.runUntilIdle();
        assertThat(log).containsExactly("called");
        assertThat(millis()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void closingFailsOnlyThePromisesThatCannotSettle(Library library) {
        var offloaded = library.<String>fromPromise(loop, signal -> loop.offload(() -> "done"))
                .test();
        Flowable<String> stuck = library.fromPromise(loop, signal -> {
            signal.onAbort(reason -> log.add("aborted"));
            return Promise.<String>withResolvers().promise();
        });
        var during = stuck.test();
        closeGracefully();
        offloaded.assertResult("done");
        during.assertFailure(LoopClosedException.class);
        stuck.test().assertFailure(LoopClosedException.class);
        assertThat(log).containsExactly("aborted");
    }

    @ParameterizedTest
    @EnumSource
    void toPromiseSettlesAtOnceOnTheLoop(Library library) {
        library.toPromise(Maybe.just("value"), controller.signal()).thenAccept(log::add);
        library.toPromise(Maybe.empty(), controller.signal()).thenAccept(value -> log.add("empty " + value));
        library.toPromise(Maybe.error(failure), controller.signal())
                .catchingAccept(reason -> log.add("same " + failure.equals(reason)));
        loop.queueMicrotask(() -> log.add("later"));
        driver.runUntilIdle();
        assertThat(log).containsExactly("value", "empty null", "same true", "later");
        assertThat(loop.activeResources()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void toPromiseHoldsTheLoopForASignalFromElsewhere(Library library) {
        Promise<String> promise = library.toPromise(source, controller.signal());
        assertThat(loop.activeResources()).hasSize(1);
        elsewhere(() -> source.onSuccess("foreign"));
        assertThat(driver.await(promise)).isEqualTo("foreign");
        assertThat(loop.activeResources()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void abortDisposesOfTheSourceAndRejects(Library library) {
        Promise<String> promise = library.toPromise(source, controller.signal());
        controller.abort(failure);
        assertThat(source.hasObservers()).isFalse();
        assertThatThrownBy(() -> driver.await(promise))
                .isInstanceOf(AbortException.class)
                .hasCause(failure);
        Promise<String> late = library.toPromise(source.doOnSubscribe(d -> log.add("subscribed")), controller.signal());
        assertThatThrownBy(() -> driver.await(late)).isInstanceOf(AbortException.class);
        assertThat(log).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void closingDisposesOfTheSourceAndRejects(Library library) {
        library.toPromise(source, controller.signal())
                .catchingAccept(reason -> note(reason.getClass().getSimpleName()));
        driver.close();
        assertThat(log).containsExactly("LoopClosedException MICROTASK");
        assertThat(source.hasObservers()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void toPromiseNeedsALoop(Library library) {
        elsewhere(() -> assertThatIllegalStateException()
                .isThrownBy(() -> library.toPromise(source, controller.signal()))
                .withMessageContaining("needs a loop"));
    }

    @ParameterizedTest
    @EnumSource
    void runWaitsForOtherThreadsAndEndsWithThePublisher(Library library) {
        Long last = library.run(PhaseLoop.builder(), own -> {
            own.setInterval(() -> {}, Duration.ofHours(1)).unref();
            return Flowable.intervalRange(1, 3, 1, 1, TimeUnit.MILLISECONDS);
        });
        assertThat(last).isEqualTo(3);
        Object none = library.run(PhaseLoop.builder(), own -> {
            own.setInterval(() -> {}, Duration.ofHours(1));
            own.setImmediate(() -> log.add("queued work still runs"));
            return Flowable.empty();
        });
        assertThat(none).isNull();
        assertThat(log).hasSize(1);
    }

    @ParameterizedTest
    @EnumSource
    void runThrowsTheErrorOrSaysThatTheLoopWasClosed(Library library) {
        assertThatThrownBy(() -> library.run(PhaseLoop.builder(), own -> Flowable.error(failure)))
                .isSameAs(failure);
        assertThatThrownBy(() -> library.run(PhaseLoop.builder(), own -> {
                    own.shutdownNow();
                    return Flowable.never();
                }))
                .isInstanceOf(LoopClosedException.class);
    }

    @ParameterizedTest
    @EnumSource
    void runThrowsWhatItsFunctionThrowsEvenIfAHandlerWouldTakeIt(Library library) {
        assertThatThrownBy(() -> library.run(PhaseLoop.builder().onUncaughtException(taken -> {}), own -> {
                    throw failure;
                }))
                .isSameAs(failure);
    }
}
