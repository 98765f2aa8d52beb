package io.phaseloop.async;

import io.phaseloop.Promise;
import org.jspecify.annotations.Nullable;

/**
 * The {@code yield} of one async generator, for use directly in its body.
 *
 * <p>Each method suspends the body until the reader asks for more. If the reader closes the generator instead, the body
 * returns from there: {@code finally} blocks run, and catch blocks do not. If it calls {@link AsyncGenerator#fail}, the
 * method throws that reason.
 *
 * @param <T> the values
 */
public interface Yielder<T extends @Nullable Object> {
    /** {@code yield value}: answers the reader, one microtask from now. */
    @SuppressWarnings("NamedLikeContextualKeyword") // It is always called on a receiver, where Java allows the name.
    void yield(T value) throws Exception;

    /** {@code yield promise}: answers the reader with the promise's value, or throws its reason here. */
    void yieldCompose(Promise<? extends T> promise) throws Exception;

    /** {@code yield* source}: lets the source answer the reader until it ends. */
    void yieldAll(AsyncIterable<? extends T> source) throws Exception;
}
