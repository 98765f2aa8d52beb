package io.phaseloop.async;

import io.phaseloop.Promise;
import org.jspecify.annotations.Nullable;

/**
 * One reading of an {@link AsyncIterable}: JavaScript's async iterator. Loop thread only.
 *
 * @param <T> the values
 */
public interface AsyncIterator<T extends @Nullable Object> extends AsyncIterable<T> {
    /** The next value, or the end. A source that ends or fails frees what it holds, with no call of {@link #close}. */
    Promise<Next<T>> next();

    /** JavaScript's {@code return()}: the reader wants no more. A for-await loop that is left early awaits this. */
    Promise<Next<T>> close();

    /** This iterator, which goes on from where it is. */
    @Override
    default AsyncIterator<T> asyncIterator() {
        return this;
    }
}
