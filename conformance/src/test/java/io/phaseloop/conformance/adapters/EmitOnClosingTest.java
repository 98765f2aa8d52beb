package io.phaseloop.conformance.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.LoopClosedException;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import io.phaseloop.spi.TestPort;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.processors.PublishProcessor;
import io.reactivex.rxjava3.schedulers.Schedulers;
import io.reactivex.rxjava3.subscribers.TestSubscriber;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class EmitOnClosingTest extends OnDrivenLoop {
    private final PublishProcessor<String> source = PublishProcessor.create();

    @ParameterizedTest
    @MethodSource(Library.IN_EACH_PHASE)
    void deliversWhatItHasAndThenFailsInItsPhase(Library library, Phase phase) {
        TestSubscriber<String> seen = library.view(loop, phase)
                .emitOn(source)
                .doOnError(failure -> note("failed"))
                .test();
        driver.runUntilIdle();
        source.onNext("before");
        loop.shutdown();
        elsewhere(() -> source.onNext("during"));
        driver.close();
        seen.assertFailure(LoopClosedException.class, "before", "during");
        assertThat(log).containsExactly("failed " + phase);
        assertThat(source.hasSubscribers()).isFalse();
    }

    @ParameterizedTest
    @MethodSource(Library.IN_EACH_PHASE)
    void sourceThatCanFinishOnTheLoopDoes(Library library, Phase phase) {
        Flowable<Integer> numbers = library.view(loop, Phase.CHECK).emitOn(Flowable.range(0, 1000));
        TestSubscriber<Integer> seen = library.view(loop, phase).emitOn(numbers).test();
        closeGracefully();
        seen.assertValueCount(1000).assertComplete();
    }

    @ParameterizedTest
    @MethodSource(Library.IN_EACH_PHASE)
    void fallbackForAStuckSourceIsDelivered(Library library, Phase phase) {
        View view = library.view(loop, phase);
        List<Flowable<String>> stuck = List.of(
                view.emitOn(source),
                library.fromPromise(
                        loop, signal -> Promise.<String>withResolvers().promise()),
                library.events(new EventEmitter(loop), Event.<String>named("never"), 1, "ERROR"),
                view.emitOn(source).onErrorResumeWith(view.emitOn(source)));
        List<TestSubscriber<String>> seen = stuck.stream()
                .map(each -> view.emitOn(each.onErrorReturnItem("fallback")).test())
                .toList();
        driver.close();
        seen.forEach(each -> each.assertResult("fallback"));
    }

    @ParameterizedTest
    @EnumSource
    void cutDeliversAllThatIsHeldHoweverMuch(Library library) {
        TestSubscriber<Long> seen = library.view(loop, Phase.CHECK)
                .emitOn(source, 200_000)
                .onErrorComplete(LoopClosedException.class::isInstance)
                .count()
                .toFlowable()
                .test();
        loop.shutdownNow();
        IntStream.range(0, 100_000).forEach(each -> source.onNext("held"));
        driver.close();
        seen.assertResult(100_000L);
    }

    @ParameterizedTest
    @EnumSource
    void fallbacksArriveEvenIfTheLoopNeverGoesIdle(Library library) {
        View check = library.view(loop, Phase.CHECK);
        List<TestSubscriber<String>> seen = IntStream.range(0, 30)
                .mapToObj(each -> check.emitOn(
                                check.emitOn(Flowable.just("more").repeat()).onErrorReturnItem("fallback"))
                        .takeLast(1)
                        .test())
                .toList();
        driver.close();
        seen.forEach(each -> each.assertResult("fallback"));
    }

    @ParameterizedTest
    @EnumSource
    void manyStuckSubscribersOnTimersAreAllTold(Library library) {
        View timers = library.view(loop, Phase.TIMERS);
        List<TestSubscriber<Object>> seen = IntStream.range(0, 2500)
                .mapToObj(each -> timers.emitOn(Flowable.never()).test())
                .toList();
        driver.close();
        seen.forEach(each -> each.assertFailure(LoopClosedException.class));
    }

    @ParameterizedTest
    @MethodSource(Library.IN_EACH_PHASE)
    void loopThatRunsDryDeliversWhatFollowsFromTheEndOfItsEvents(Library library, Phase phase) {
        Event<String> line = Event.named("line");
        TestSubscriber<String> seen = new TestSubscriber<>();
        PhaseLoop.run(own -> {
            EventEmitter emitter = new EventEmitter(own);
            library.view(own, phase)
                    .emitOn(library.events(emitter, line, 1, "ERROR").count().toFlowable())
                    .map(count -> count + " " + own.phase())
                    .subscribe(seen);
            own.setImmediate(() -> emitter.emit(line, "one"));
        });
        seen.assertResult("1 " + phase);
    }

    @ParameterizedTest
    @EnumSource
    void loopThatRunsDrySaysSoAndHowToWait(Library library) {
        TestSubscriber<String> seen = new TestSubscriber<>();
        PhaseLoop.run(own -> library.view(own, Phase.CHECK)
                .emitOn(source)
                .doOnError(failure -> log.add(own.phase().name()))
                .subscribe(seen));
        seen.assertFailure(LoopClosedException.class)
                .assertError(failure -> failure.getMessage().matches(".* ran dry .*keepAlive.*"));
        assertThat(log).containsExactly("CHECK");
    }

    @ParameterizedTest
    @EnumSource
    void endlessSourceDoesNotHoldUpClosing(Library library) {
        TestSubscriber<Void> seen = library.view(loop, Phase.CHECK)
                .emitOn(Flowable.just(1).repeat())
                .ignoreElements()
                .<Void>toFlowable()
                .test();
        driver.close();
        seen.assertFailure(LoopClosedException.class);
        assertThat(loop.terminated()).isCompleted();
    }

    @ParameterizedTest
    @EnumSource
    void abortFailsTheSubscriberWithTheCause(Library library) {
        IOException cause = new IOException();
        TestSubscriber<String> seen =
                library.view(loop, Phase.CHECK).emitOn(source).test();
        source.onNext("dropped");
        TestPort.of(loop).abort(cause);
        assertThatThrownBy(driver::runUntilIdle).isSameAs(cause);
        seen.assertFailure(LoopClosedException.class).assertError(failure -> cause.equals(failure.getCause()));
    }

    @ParameterizedTest
    @EnumSource
    void abortReachesASubscriberWhoseSourceHeardOfItFirst(Library library) {
        CompletableFuture<String> older =
                Promise.<String>withResolvers().promise().toFuture();
        TestSubscriber<String> seen = library.view(loop, Phase.CHECK)
                .emitOn(Flowable.fromCompletionStage(older))
                .test();
        abortLoop();
        seen.assertFailure(LoopClosedException.class);
    }

    @ParameterizedTest
    @EnumSource
    void failureThatAnAbortOvertakesGoesOnlyToItsOwnSubscriber(Library library) {
        IOException overtaken = new IOException();
        View check = library.view(loop, Phase.CHECK);
        TestSubscriber<Object> failed = check.emitOn(Flowable.error(overtaken)).test();
        TestSubscriber<String> other = check.emitOn(source).test();
        abortLoop();
        failed.assertError(failure -> List.of(failure.getSuppressed()).equals(List.of(overtaken)));
        other.assertError(failure -> failure.getSuppressed().length == 0);
    }

    private void abortLoop() {
        IOException cause = new IOException();
        TestPort.of(loop).abort(cause);
        assertThatThrownBy(driver::runUntilIdle).isSameAs(cause);
    }

    @ParameterizedTest
    @EnumSource
    void subscribingAfterTheEndFailsAtOnce(Library library) {
        driver.close();
        library.view(loop, Phase.CHECK).emitOn(source).test().assertFailure(LoopClosedException.class);
        assertThat(source.hasSubscribers()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void forcedEndDoesNotOverlapABlockedOnNext(Library library) throws Exception {
        PhaseLoop started =
                PhaseLoop.builder().closeGracePeriod(Duration.ofMillis(1)).start();
        CompletableFuture<Void> blocked = new CompletableFuture<>();
        CompletableFuture<Void> released = new CompletableFuture<>();
        TestSubscriber<String> seen = library.view(started, Phase.CHECK)
                .emitOn(source)
                .doOnNext(value -> {
                    blocked.complete(null);
                    released.join();
                })
                .test();
        source.onNext("slow");
        blocked.join();
        started.close();
        seen.assertEmpty();
        released.complete(null);
        seen.await().assertFailure(LoopClosedException.class, "slow");
    }

    @ParameterizedTest
    @EnumSource
    void racingWithCloseGivesAnUnbrokenPrefixAndOneEnd(Library library) throws Exception {
        for (int round = 0; round < 50; round++) {
            PhaseLoop started = PhaseLoop.start();
            TestSubscriber<Integer> seen = library.view(started, Phase.CHECK)
                    .emitOn(Flowable.range(0, 200).subscribeOn(Schedulers.single()), 8)
                    .onErrorComplete(LoopClosedException.class::isInstance)
                    .test();
            started.close();
            seen.await().assertNoErrors().assertComplete();
            assertThat(seen.values())
                    .isEqualTo(IntStream.range(0, seen.values().size()).boxed().toList());
        }
    }
}
