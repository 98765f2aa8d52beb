package io.phaseloop.async;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.PhaseLoop;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A source of values that arrive over time, which a for-await loop can read: JavaScript's async iterable.
 *
 * @param <T> the values
 */
@FunctionalInterface
public interface AsyncIterable<T extends @Nullable Object> {
    /** Begins to read. Loop thread only. */
    AsyncIterator<T> asyncIterator();

    /**
     * These values as a publisher, for any thread. Each subscription begins a reading on the loop, which calls
     * {@code next()} once for each requested value and closes the iterator if it is cancelled. Values arrive in
     * microtasks, and null is a failure.
     */
    default Flow.Publisher<T> toPublisher(PhaseLoop loop) {
        return toPublisher(loop, late -> {});
    }

    /** Like {@link #toPublisher(PhaseLoop)}. A value that comes after its subscription has ended goes to {@code discard}. */
    default Flow.Publisher<T> toPublisher(PhaseLoop loop, Consumer<? super T> discard) {
        required(loop, "toPublisher", "loop");
        required(discard, "toPublisher", "discard");
        return subscriber ->
                IteratorSubscription.start(loop, this, required(subscriber, "subscribe", "subscriber"), discard);
    }

    /**
     * The values of a publisher, which may signal on any thread. Each reading subscribes, requests one value for each
     * {@code next()}, and cancels when it is closed. A reader that waits keeps the loop alive; if the loop closes, it gets
     * a {@link io.phaseloop.LoopClosedException}.
     */
    static <T> AsyncIterable<T> from(Flow.Publisher<? extends T> publisher) {
        required(publisher, "AsyncIterable.from", "publisher");
        return () -> PublisherIterator.of(publisher);
    }
}
