package io.phaseloop.stream;

import io.phaseloop.Promise;
import io.phaseloop.async.AsyncIterable;
import io.phaseloop.async.AsyncIterator;
import io.phaseloop.async.Next;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/** A source for tests, which counts what is asked of it. A value that is a Throwable is its failure. */
final class Values<T> implements AsyncIterator<T> {
    int reads;
    boolean closed;
    private final Iterator<?> values;

    Values(Iterable<?> values) {
        this.values = values.iterator();
    }

    static <T> Values<T> of(Object... values) {
        return new Values<>(List.of(values));
    }

    static <T> Promise<Void> forEach(AsyncIterable<T> source, Consumer<? super T> action) {
        AsyncIterator<T> iterator = source.asyncIterator();
        return iterator.next().thenCompose(next -> {
            if (next.done()) {
                return Promise.resolve();
            }
            action.accept(next.value());
            return forEach(iterator, action);
        });
    }

    @Override
    @SuppressWarnings("unchecked") // The test chose them.
    public Promise<Next<T>> next() {
        reads++;
        if (!values.hasNext()) {
            return Promise.resolve(Next.<T>end());
        }
        Object value = values.next();
        return value instanceof Throwable failure ? Promise.reject(failure) : Promise.resolve(Next.of((T) value));
    }

    @Override
    public Promise<Next<T>> close() {
        closed = true;
        return Promise.resolve(Next.<T>end());
    }
}
