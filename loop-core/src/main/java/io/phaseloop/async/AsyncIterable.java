package io.phaseloop.async;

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
}
