package io.phaseloop.conformance.adapters;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.AbortController;
import io.phaseloop.AbortException;
import io.phaseloop.LoopClosedException;
import io.phaseloop.PhaseLoop;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import io.phaseloop.stream.ByteStream;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.processors.PublishProcessor;
import io.reactivex.rxjava3.subscribers.TestSubscriber;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Emitters, abort signals and byte streams as streams. */
class SourcesTest extends OnDrivenLoop {
    private static final Event<Integer> NUMBER = Event.named("number");

    private final EventEmitter emitter = new EventEmitter(loop);
    private final AbortController controller = new AbortController(loop);

    private void emitUpTo(int last) {
        IntStream.rangeClosed(1, last).forEach(number -> emitter.emit(NUMBER, number));
    }

    @ParameterizedTest
    @EnumSource
    void eventsArriveInsideEmitUntilCancelled(Library library) {
        TestSubscriber<Integer> seen =
                library.events(emitter, NUMBER, 1, "ERROR").test();
        emitUpTo(3);
        seen.assertValuesOnly(1, 2, 3).cancel();
        assertThat(emitter.eventNames()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void overflowFollowsThePolicy(Library library) {
        var oldest = library.events(emitter, NUMBER, 2, "DROP_OLDEST").test(0);
        var latest = library.events(emitter, NUMBER, 2, "DROP_LATEST").test(0);
        var strict = library.events(emitter, NUMBER, 2, "ERROR").test(0);
        emitUpTo(5);
        oldest.requestMore(9).assertValuesOnly(4, 5);
        latest.requestMore(9).assertValuesOnly(1, 2);
        strict.assertEmpty()
                .requestMore(9)
                .assertValues(1, 2)
                .assertError(error -> error.getMessage().contains("More than 2 \"number\""));
        oldest.cancel();
        latest.cancel();
    }

    @ParameterizedTest
    @EnumSource
    void errorEventStaysBehindWaitingEventsWhichArriveOnTheLoop(Library library) {
        List<TestSubscriber<Integer>> seen = new ArrayList<>();
        Flowable<Integer> events = library.events(emitter, NUMBER, 9, "ERROR").doOnNext(this::note);
        elsewhere(() -> seen.add(events.test(0)));
        driver.runUntilIdle();
        emitUpTo(1);
        emitter.emit(Event.ERROR, new IOException());
        elsewhere(() -> seen.get(0).request(1));
        driver.runUntilIdle();
        seen.get(0).assertFailure(IOException.class, 1);
        assertThat(log).containsExactly("1 POLL");
    }

    @ParameterizedTest
    @EnumSource
    void eventEmittedByTheSubscriberWaitsItsTurn(Library library) {
        TestSubscriber<Integer> seen = library.events(emitter, NUMBER, 1, "ERROR")
                .doOnNext(number -> {
                    if (number < 3) {
                        emitter.emit(NUMBER, number + 1);
                    }
                })
                .test();
        emitUpTo(1);
        seen.assertValuesOnly(1, 2, 3);
    }

    @ParameterizedTest
    @EnumSource
    void eventWithNoValueIsAClearError(Library library) {
        Event<Void> ping = Event.named("ping");
        TestSubscriber<Void> seen = library.events(emitter, ping, 1, "ERROR").test();
        emitter.emit(ping);
        seen.assertError(error -> error.getMessage().contains("\"ping\" event was emitted with no value"));
    }

    @ParameterizedTest
    @EnumSource
    void occurrencesCountAnEventWithNoValueForEachSubscriber(Library library) {
        Event<Void> ping = Event.named("ping");
        Flowable<Long> pings = library.occurrences(emitter, ping, 1, "DROP_OLDEST");
        TestSubscriber<Long> early = pings.test();
        emitter.emit(ping);
        TestSubscriber<Long> lateAndSlow = pings.test(0);
        emitter.emit(ping);
        emitter.emit(ping);
        early.assertValuesOnly(0L, 1L, 2L);
        lateAndSlow.requestMore(9).assertValuesOnly(1L);
    }

    @ParameterizedTest
    @EnumSource
    void endingEventCompletesTheStream(Library library) {
        Event<Void> done = Event.named("done");
        TestSubscriber<Integer> values =
                library.eventsUntil(emitter, NUMBER, done).test();
        TestSubscriber<Long> counts =
                library.occurrencesUntil(emitter, NUMBER, done).test();
        emitUpTo(2);
        emitter.emit(done);
        values.assertResult(1, 2);
        counts.assertResult(0L, 1L);
        assertThat(emitter.eventNames()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void eventsFailWhenTheLoopClosesAndCompleteWhenItRunsDry(Library library) {
        TestSubscriber<Integer> closed =
                library.events(emitter, NUMBER, 1, "ERROR").test();
        loop.setImmediate(() -> emitUpTo(1));
        closeGracefully();
        closed.assertFailure(LoopClosedException.class, 1);

        TestSubscriber<Integer> dry = new TestSubscriber<>();
        PhaseLoop.run(
                own -> library.events(new EventEmitter(own), NUMBER, 1, "ERROR").subscribe(dry));
        dry.assertResult();
    }

    @ParameterizedTest
    @EnumSource
    void abortCancelsTheSourceAndFailsWithTheReason(Library library) {
        PublishProcessor<Integer> source = PublishProcessor.create();
        IOException reason = new IOException();
        Flowable<Integer> guarded =
                library.abortOn(source.doOnSubscribe(s -> log.add("subscribed")), controller.signal());
        List<TestSubscriber<Integer>> all = new ArrayList<>(List.of(guarded.test()));
        elsewhere(() -> all.add(guarded.test()));
        controller.abort(reason);
        all.get(0).assertFailure(AbortException.class);
        all.add(guarded.test());
        driver.runUntilIdle();
        all.forEach(seen -> seen.assertFailure(AbortException.class).assertError(e -> reason.equals(e.getCause())));
        assertThat(source.hasSubscribers()).isFalse();
        assertThat(log).hasSize(2);
    }

    @ParameterizedTest
    @EnumSource
    void sourceThatEndsFirstIsUntouchedByAbortOn(Library library) {
        TestSubscriber<Integer> seen =
                library.abortOn(Flowable.just(1, 2), controller.signal()).test();
        controller.abort();
        seen.assertResult(1, 2);
    }

    @ParameterizedTest
    @EnumSource
    void byteStreamFollowsDemandAndIsDestroyedOnCancel(Library library) {
        ByteStream endless = new ByteStream(loop) {
            @Override
            protected void pull() {
                loop.execute(() -> {
                    while (hasRoom()) {
                        push(new byte[4096]);
                    }
                });
            }

            @Override
            protected void release(Throwable cause) {
                queueClose(() -> {});
            }
        };
        TestSubscriber<byte[]> seen = library.data(endless).test(3);
        driver.runUntilIdle();
        seen.assertValueCount(3).cancel();
        assertThat(endless.isDestroyed()).isTrue();
    }
}
