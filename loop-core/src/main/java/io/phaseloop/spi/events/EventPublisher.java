package io.phaseloop.spi.events;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import io.phaseloop.spi.Arguments;
import io.phaseloop.stream.ByteStream;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An emitter's events as a publisher. Any thread may subscribe; off the loop, listening starts in the poll phase.
 *
 * <p>An event that finds demand is passed on inside its {@code emit}. Others wait in a bounded buffer for a request, and
 * are passed on from the loop's thread too. Behind them comes the end: completion after an {@linkplain #until ending
 * event}, which a stream's {@link ByteStream#CLOSE} always is, and failure after {@link Event#ERROR}. A loop that is
 * closed fails the subscriber, and one that runs dry completes it.
 *
 * @param <T> the elements
 */
public final class EventPublisher<T> implements Flow.Publisher<T> {
    private final String method;
    final EventEmitter emitter;
    final Event<?> event;
    final Elements<T> elements;
    final Buffering buffering;
    final @Nullable Event<?> until;

    private EventPublisher(
            String method,
            EventEmitter emitter,
            Event<?> event,
            Elements<T> elements,
            Buffering buffering,
            @Nullable Event<?> until) {
        this.method = method;
        this.emitter = required(emitter, method, "emitter");
        this.event = required(event, method, "event");
        this.elements = elements;
        this.buffering = buffering;
        Arguments.positive(buffering.capacity(), method, "capacity");
        this.until = until;
    }

    /** A publisher of the event's values. */
    @SuppressWarnings("unchecked") // The event's values are of its type.
    public static <T> EventPublisher<T> events(EventEmitter emitter, Event<T> event, Buffering buffering) {
        return new EventPublisher<>("events", emitter, event, (value, serial) -> (T) value, buffering, null);
    }

    /** A publisher that counts the event from 0 for each subscriber, so that the event needs no value. */
    public static EventPublisher<Long> occurrences(EventEmitter emitter, Event<?> event, Buffering buffering) {
        return new EventPublisher<>("occurrences", emitter, event, (value, serial) -> serial, buffering, null);
    }

    /** A publisher like this one that completes when the emitter emits {@code ending}. */
    public EventPublisher<T> until(Event<?> ending) {
        return new EventPublisher<>(
                method, emitter, event, elements, buffering, required(ending, method, "ending event"));
    }

    @Override
    public void subscribe(Flow.Subscriber<? super T> subscriber) {
        subscribe(subscriber, dropped -> {});
    }

    /** Subscribes, and gives {@code discard}, on any thread, each element that was heard and will not be delivered. */
    public void subscribe(Flow.Subscriber<? super T> subscriber, Consumer<? super T> discard) {
        new EventSubscription<>(this, required(subscriber, "subscribe", "subscriber"), discard).begin();
    }

    /** What happens to an event that finds the buffer full. */
    public enum Overflow {
        /** The stream fails, behind the waiting events. */
        ERROR,
        /** The oldest waiting event makes room. */
        DROP_OLDEST,
        /** The new event is dropped. */
        DROP_LATEST
    }

    /**
     * How events wait for demand.
     *
     * @param capacity how many may wait
     * @param overflow what happens to the next
     * @param overflowError makes the library's exception for {@link Overflow#ERROR} from a message
     */
    public record Buffering(int capacity, Overflow overflow, Function<String, Throwable> overflowError) {}

    interface Elements<T> {
        @Nullable
        T of(@Nullable Object value, long serial);
    }
}
