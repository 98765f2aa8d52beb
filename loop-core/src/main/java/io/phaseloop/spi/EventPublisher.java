package io.phaseloop.spi;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.LoopClosedException;
import io.phaseloop.Registration;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Flow;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An emitter's events as a publisher. Any thread may subscribe; off the loop, listening starts in the poll phase.
 *
 * <p>An event that finds demand is passed on inside its {@code emit}. Others wait in a bounded buffer for a request, and
 * are passed on from the loop's thread too. {@link Event#ERROR} is a failure behind the waiting events, and so is the
 * closing of the loop. A loop that runs dry completes the stream.
 *
 * @param <T> the elements
 */
public final class EventPublisher<T> implements Flow.Publisher<T> {
    private final EventEmitter emitter;
    private final Event<?> event;
    private final int capacity;
    private final Overflow overflow;
    private final Function<String, Throwable> overflowError;
    private final Elements<T> elements;

    /** A publisher of the event's values, which makes its {@link Overflow#ERROR} from a message with {@code overflowError}. */
    @SuppressWarnings("unchecked") // The event's values are of its type.
    public EventPublisher(
            EventEmitter emitter,
            Event<T> event,
            int capacity,
            Overflow overflow,
            Function<String, Throwable> overflowError) {
        this("events", emitter, event, capacity, overflow, overflowError, (value, serial) -> (T) value);
    }

    private EventPublisher(
            String method,
            EventEmitter emitter,
            Event<?> event,
            int capacity,
            Overflow overflow,
            Function<String, Throwable> overflowError,
            Elements<T> elements) {
        this.emitter = required(emitter, method, "emitter");
        this.event = required(event, method, "event");
        this.capacity = Arguments.positive(capacity, method, "capacity");
        this.overflow = overflow;
        this.overflowError = overflowError;
        this.elements = elements;
    }

    /** A publisher that counts the event from 0 for each subscriber, so that the event needs no value. */
    public static EventPublisher<Long> occurrences(
            EventEmitter emitter,
            Event<?> event,
            int capacity,
            Overflow overflow,
            Function<String, Throwable> overflowError) {
        return new EventPublisher<>(
                "occurrences", emitter, event, capacity, overflow, overflowError, (value, serial) -> serial);
    }

    @Override
    public void subscribe(Flow.Subscriber<? super T> subscriber) {
        Listening listening = new Listening(required(subscriber, "subscribe", "subscriber"));
        subscriber.onSubscribe(listening);
        if (listening.beginWaiting()) {
            listening.port.runOrDeliver(listening::listen);
        }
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

    private interface Elements<T> {
        @Nullable
        T of(@Nullable Object value, long serial);
    }

    /** Loop thread only, but for the volatile fields: a loop that is ended by force says so from another thread. */
    private final class Listening extends Waiter implements Flow.Subscription {
        private final Flow.Subscriber<? super T> subscriber;
        private final Queue<T> waiting = new ArrayDeque<>();
        private final List<Registration> listeners = new ArrayList<>();
        private long demand;
        private long heard;
        private @Nullable Throwable failure;
        private volatile boolean flushing;
        private volatile @Nullable LoopClosedException loopEnd;

        Listening(Flow.Subscriber<? super T> subscriber) {
            super(emitter.loop());
            this.subscriber = subscriber;
        }

        void listen() {
            if (!isOver()) {
                listeners.add(emitter.on(event, value -> accept(elements.of(value, heard++))));
                if (!Event.ERROR.equals(event)) {
                    listeners.add(emitter.on(Event.ERROR, this::fail));
                }
            }
        }

        @Override
        public void request(long count) {
            port.runOrDeliver(() -> {
                if (count <= 0) {
                    waiting.clear();
                    fail(Arguments.badRequest(count));
                } else {
                    demand = DemandRelay.addCapped(demand, count);
                    flush();
                }
            });
        }

        @Override
        public void cancel() {
            if (stopWaiting()) {
                port.runOrDeliver(this::stopListening);
            }
        }

        @Override
        public void drained() {
            if (port.isClosing() || !waiting.isEmpty()) {
                waiting.clear();
                fail(port.closedException());
            } else if (stopWaiting()) {
                stopListening();
                subscriber.onComplete();
            }
        }

        @Override
        public void ended(LoopClosedException why) {
            loopEnd = why;
            if (!flushing && stopWaiting()) {
                boolean ranDry = why.getCause() == null && !listeners.isEmpty();
                if (ranDry && waiting.isEmpty()) {
                    subscriber.onComplete();
                } else {
                    subscriber.onError(failure == null ? why : failure);
                }
            }
        }

        private void accept(@Nullable T value) {
            if (isOver() || failure != null) {
                return;
            }
            if (value == null) {
                fail(new NullPointerException("The \"" + event + "\" event was emitted with no value, which a stream"
                        + " cannot carry. Use occurrences()."));
            } else if (waiting.size() - demand < capacity) {
                waiting.add(value);
                flush();
            } else if (overflow == Overflow.DROP_OLDEST) {
                waiting.remove();
                waiting.add(value);
            } else if (overflow == Overflow.ERROR) {
                fail(overflowError.apply("More than " + capacity + " \"" + event + "\" event(s) are waiting for demand."
                        + " Request sooner, raise the capacity, or choose to drop events."));
            }
        }

        private void fail(Throwable cause) {
            if (failure == null) {
                failure = cause;
            }
            stopListening();
            flush();
        }

        private void stopListening() {
            listeners.forEach(Registration::close);
            listeners.clear();
        }

        private void flush() {
            if (flushing) {
                return;
            }
            flushing = true;
            try {
                while (demand > 0 && !waiting.isEmpty() && !isOver() && loopEnd == null) {
                    demand--;
                    subscriber.onNext(waiting.remove());
                }
            } finally {
                flushing = false;
            }
            LoopClosedException why = loopEnd;
            if (why != null) {
                ended(why);
            } else if (failure != null && waiting.isEmpty() && stopWaiting()) {
                subscriber.onError(failure);
            }
        }
    }
}
