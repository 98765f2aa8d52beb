package io.phaseloop.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.AbortController;
import io.phaseloop.Promise;
import io.phaseloop.Resolvers;
import io.phaseloop.async.AsyncIterable;
import io.phaseloop.async.AsyncIterator;
import io.phaseloop.async.Next;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.reactivestreams.Publisher;
import reactor.core.publisher.BufferOverflowStrategy;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.test.publisher.TestPublisher;
import reactor.test.subscriber.TestSubscriber;

/** Each value that the adapter drops goes to {@code doOnDiscard}, which is where buffers are released. */
class DiscardTest extends OnDrivenLoop {
    private static final Event<Integer> NUMBER = Event.named("number");

    private final EventEmitter emitter = new EventEmitter(loop);
    private final List<Integer> discarded = new ArrayList<>();

    private TestSubscriber<Integer> subscribe(Publisher<Integer> source, long demand) {
        return Flux.from(source)
                .doOnDiscard(Integer.class, discarded::add)
                .subscribeWith(TestSubscriber.builder().initialRequest(demand).build());
    }

    private void emitUpTo(int last) {
        IntStream.rangeClosed(1, last).forEach(number -> emitter.emit(NUMBER, number));
    }

    @ParameterizedTest
    @CsvSource({"DROP_OLDEST, '[1, 2, 3, 4]'", "DROP_LATEST, '[3, 4, 1, 2]'", "ERROR, '[3, 1, 2]'"})
    void eventsThatOverflowAndThoseWaitingAtACancellation(BufferOverflowStrategy overflow, String expected) {
        TestSubscriber<Integer> seen = subscribe(ReactorLoop.events(emitter, NUMBER, 2, overflow), 0);
        emitUpTo(4);
        seen.cancel();
        assertThat(discarded).hasToString(expected);
    }

    @Test
    void eventsWaitingWhenTheLoopCloses() {
        TestSubscriber<Integer> seen =
                subscribe(ReactorLoop.events(emitter, NUMBER, 9, BufferOverflowStrategy.ERROR), 1);
        emitUpTo(3);
        driver.close();
        assertThat(seen.getReceivedOnNext()).containsExactly(1);
        assertThat(discarded).containsExactly(2, 3);
    }

    @Test
    void valueOfAPromiseThatWasNeverRequested() {
        TestSubscriber<Integer> seen = subscribe(ReactorLoop.<Integer>fromPromise(loop, () -> Promise.resolve(7)), 0);
        driver.runUntilIdle();
        seen.cancel();
        assertThat(discarded).containsExactly(7);
    }

    @Test
    void valueOfAnAsyncIterableThatIsOnItsWayAtACancellation() {
        Resolvers<Next<Integer>> next = loop.withResolvers();
        AsyncIterable<Integer> source = () -> new AsyncIterator<>() {
            @Override
            public Promise<Next<Integer>> next() {
                return next.promise();
            }

            @Override
            public Promise<Next<Integer>> close() {
                return Promise.resolve(Next.end());
            }
        };
        TestSubscriber<Integer> seen = subscribe(ReactorLoop.flux(loop, source), 1);
        driver.runUntilIdle();
        seen.cancel();
        next.resolve(Next.of(7));
        driver.runUntilIdle();
        assertThat(seen.getReceivedOnNext()).isEmpty();
        assertThat(discarded).containsExactly(7);
    }

    @Test
    void valueThatASourceSendsAfterAnAbort() {
        AbortController controller = new AbortController(loop);
        TestPublisher<Integer> source = TestPublisher.createNoncompliant(TestPublisher.Violation.DEFER_CANCELLATION);
        TestSubscriber<Integer> seen = subscribe(source.flux().transform(ReactorLoop.abortOn(controller.signal())), 9);
        source.next(1);
        controller.abort();
        source.next(2);
        assertThat(seen.getReceivedOnNext()).containsExactly(1);
        assertThat(discarded).containsExactly(2);
    }

    @Test
    void valueOfAPromiseThatComesAfterATimeout() {
        Mono<Integer> slow = ReactorLoop.fromPromise(loop, () -> loop.sleep(600).then(slept -> 7));
        TestSubscriber<Integer> seen = subscribe(slow.timeout(Duration.ofMillis(300), Mono.empty(), on.timers()), 1);
        driver.runUntilIdle();
        assertThat(seen.isTerminatedComplete()).isTrue();
        assertThat(discarded).containsExactly(7);
    }

    @Test
    void valueOnItsWayToAPromiseThatIsAbortedFirst() {
        Sinks.One<Integer> source = Sinks.one();
        TestSubscriber<Integer> seen = subscribe(
                ReactorLoop.<Integer>fromPromise(loop, signal -> ReactorLoop.toPromise(source.asMono(), signal)), 1);
        CompletableFuture.runAsync(() -> source.tryEmitValue(7)).join();
        seen.cancel();
        driver.runUntilIdle();
        assertThat(discarded).containsExactly(7);
    }
}
