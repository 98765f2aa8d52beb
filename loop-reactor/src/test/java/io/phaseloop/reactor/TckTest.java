package io.phaseloop.reactor;

import io.phaseloop.AbortController;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import java.util.Arrays;
import java.util.function.BiFunction;
import java.util.stream.LongStream;
import org.reactivestreams.Publisher;
import org.reactivestreams.tck.PublisherVerification;
import org.reactivestreams.tck.TestEnvironment;
import org.testng.annotations.AfterClass;
import org.testng.annotations.BeforeClass;
import org.testng.annotations.Factory;
import reactor.core.publisher.BufferOverflowStrategy;
import reactor.core.publisher.Flux;

/** The Reactive Streams TCK, once for each publisher and operator of the adapter. */
public class TckTest extends PublisherVerification<Long> {
    private static final long ENDS = Long.MAX_VALUE - 1;
    private static final long NEVER_COMPLETES = Long.MAX_VALUE;
    private static final int MOST_EVENTS = 1000;

    private final Subject subject;
    private PhaseLoop loop;

    private TckTest(Subject subject) {
        super(new TestEnvironment(5000, 20, 10), 50);
        this.subject = subject;
    }

    @Factory
    public static Object[] subjects() {
        return Arrays.stream(Subject.values()).map(TckTest::new).toArray();
    }

    @BeforeClass
    public void startLoop() {
        loop = PhaseLoop.start();
    }

    @AfterClass
    public void closeLoop() {
        loop.close();
    }

    @Override
    public Publisher<Long> createPublisher(long elements) {
        return subject.publisher.apply(loop, elements);
    }

    @Override
    public Publisher<Long> createFailedPublisher() {
        PhaseLoop closed = PhaseLoop.start();
        AbortController controller = new AbortController(closed);
        closed.execute(controller::abort);
        closed.close();
        return subject == Subject.ABORT_ON
                ? range(1).transform(ReactorLoop.abortOn(controller.signal()))
                : subject.publisher.apply(closed, 1L);
    }

    @Override
    public long maxElementsFromPublisher() {
        return subject.mostElements;
    }

    /** The TCK would report the failure of an optional rule as a skip. */
    @Override
    public void optionalActivePublisherTest(long elements, boolean mustComplete, PublisherTestRun<Long> body)
            throws Throwable {
        activePublisherTest(elements, mustComplete, body);
    }

    @Override
    public String toString() {
        return subject.name();
    }

    private static Flux<Long> range(long count) {
        return Flux.fromIterable(() -> LongStream.range(0, count).iterator());
    }

    private static Publisher<Long> events(PhaseLoop loop, long count) {
        Event<Long> number = Event.named("number");
        return subscriber -> {
            EventEmitter emitter = new EventEmitter(loop);
            ReactorLoop.events(emitter, number, MOST_EVENTS, BufferOverflowStrategy.ERROR)
                    .subscribe(subscriber);
            if (!loop.isShutdown()) {
                loop.execute(
                        () -> LongStream.range(0, Math.min(count, MOST_EVENTS)).forEach(n -> emitter.emit(number, n)));
            }
        };
    }

    @SuppressWarnings("ImmutableEnumChecker")
    private enum Subject {
        EMIT_ON(
                ENDS,
                (loop, count) -> range(count)
                        .transform(
                                ReactorLoop.emitOn(ReactorLoop.schedulers(loop).check(), 4))),
        MONO_EMIT_ON(
                1,
                (loop, count) -> range(count)
                        .next()
                        .transform(
                                ReactorLoop.emitOn(ReactorLoop.schedulers(loop).microtask()))),
        FROM_PROMISE(
                1,
                (loop, count) -> ReactorLoop.<Long>fromPromise(loop, () -> Promise.resolve(count == 0 ? null : count))),
        ABORT_ON(
                ENDS, (loop, count) -> range(count).transform(ReactorLoop.abortOn(new AbortController(loop).signal()))),
        EVENTS(NEVER_COMPLETES, TckTest::events);

        final long mostElements;
        final BiFunction<PhaseLoop, Long, Publisher<Long>> publisher;

        Subject(long mostElements, BiFunction<PhaseLoop, Long, Publisher<Long>> publisher) {
            this.mostElements = mostElements;
            this.publisher = publisher;
        }
    }
}
