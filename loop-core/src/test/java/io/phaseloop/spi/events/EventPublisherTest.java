package io.phaseloop.spi.events;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import io.phaseloop.spi.events.EventPublisher.Buffering;
import io.phaseloop.spi.events.EventPublisher.Overflow;
import io.phaseloop.stream.ByteStream;
import io.phaseloop.support.Waits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Flow;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class EventPublisherTest {
    private static final Event<String> LINE = Event.named("line");
    private static final Event<Void> DONE = Event.named("done");
    private static final Buffering TWO = new Buffering(2, Overflow.ERROR, IllegalStateException::new);

    private final LoopDriver driver = PhaseLoop.builder().driver();
    private final PhaseLoop loop = driver.loop();
    private final EventEmitter emitter = new EventEmitter(loop);
    private final EventPublisher<String> lines = EventPublisher.events(emitter, LINE, TWO);
    private final List<String> log = new ArrayList<>();
    private Runnable afterValue = () -> {};
    private Flow.Subscription subscription;

    @AfterEach
    void closeLoop() {
        driver.close();
    }

    @Test
    void endingEventCompletesBehindTheWaitingEvents() {
        subscribe(lines.until(DONE));
        emitter.emit(LINE, "a");
        emitter.emit(DONE);
        assertThat(emitter.eventNames()).isEmpty();
        assertThat(log).isEmpty();
        subscription.request(1);
        assertThat(log).containsExactly("a", "complete");
    }

    @Test
    void eventThatAlsoEndsTheStreamIsDelivered() {
        subscribe(lines.until(LINE)).request(9);
        emitter.emit(LINE, "only");
        assertThat(log).containsExactly("only", "complete");
    }

    @Test
    void errorAsTheEndingEventIsACompletion() {
        subscribe(lines.until(Event.ERROR));
        emitter.emit(Event.ERROR, new IOException());
        assertThat(log).containsExactly("complete");
    }

    @Test
    void endingEventIsRequired() {
        assertThatNullPointerException().isThrownBy(() -> lines.until(null)).withMessageContaining("ending event");
    }

    @Test
    void subscriptionsToAStreamCompleteAtItsCloseOrAtOnceAfterIt() {
        ByteStream stream = new ByteStream(loop) {
            @Override
            protected void pull() {}

            @Override
            protected void release(Throwable cause) {
                queueClose(() -> {});
            }
        };
        subscribe(EventPublisher.occurrences(stream, ByteStream.END, TWO)).request(1);
        subscribe(EventPublisher.occurrences(stream, ByteStream.CLOSE, TWO)).request(1);
        stream.destroy();
        driver.runUntilIdle();
        assertThat(log).containsExactly("complete", "0", "complete");
        subscribe(EventPublisher.occurrences(stream, ByteStream.END, TWO));
        assertThat(log).hasSize(4).endsWith("complete");
        assertThat(stream.eventNames()).isEmpty();
    }

    @Test
    void overflowFailsBehindTheWaitingEventsAndDiscardsTheOneTooMany() {
        subscribe(lines);
        List.of("a", "b", "c").forEach(line -> emitter.emit(LINE, line));
        subscription.request(2);
        assertThat(log).containsExactly("discarded c", "a", "b", "IllegalStateException");
    }

    @Test
    void cancellationFromAnotherThreadDuringAValueDiscardsTheRestAfterIt() {
        afterValue = () -> {
            Waits.onOtherThread(subscription::cancel);
            log.add("returns");
        };
        subscribe(lines);
        List.of("a", "b").forEach(line -> emitter.emit(LINE, line));
        subscription.request(2);
        assertThat(log).containsExactly("a", "returns", "discarded b");
        assertThat(emitter.eventNames()).isEmpty();
    }

    @Test
    void eventBetweenACancellationElsewhereAndItsArrivalIsDiscarded() {
        subscribe(lines).request(1);
        Waits.onOtherThread(subscription::cancel);
        emitter.emit(LINE, "late");
        driver.runUntilIdle();
        assertThat(log).containsExactly("discarded late");
        assertThat(emitter.eventNames()).isEmpty();
    }

    @Test
    void requestForNothingFailsAtOnce() {
        subscribe(lines);
        emitter.emit(LINE, "a");
        subscription.request(0);
        assertThat(log).containsExactly("discarded a", "IllegalArgumentException");
    }

    @Test
    void closingFailsASubscriberThatHasNotTakenEverythingBeforeItsEndingEvent() {
        subscribe(lines.until(DONE));
        emitter.emit(LINE, "a");
        emitter.emit(DONE);
        driver.close();
        assertThat(log).containsExactly("discarded a", "LoopClosedException");
    }

    private Flow.Subscription subscribe(EventPublisher<?> publisher) {
        publisher.subscribe(
                new Flow.Subscriber<Object>() {
                    @Override
                    public void onSubscribe(Flow.Subscription given) {
                        subscription = given;
                    }

                    @Override
                    public void onNext(Object value) {
                        log.add(value.toString());
                        afterValue.run();
                    }

                    @Override
                    public void onError(Throwable failure) {
                        log.add(failure.getClass().getSimpleName());
                    }

                    @Override
                    public void onComplete() {
                        log.add("complete");
                    }
                },
                value -> log.add("discarded " + value));
        return subscription;
    }
}
