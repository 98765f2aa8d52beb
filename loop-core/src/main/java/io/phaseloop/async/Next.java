package io.phaseloop.async;

import java.util.NoSuchElementException;
import org.jspecify.annotations.Nullable;

/**
 * What an {@link AsyncIterator} answers: a value, or the end. JavaScript's {@code {value, done}}.
 *
 * @param <T> the value
 */
public final class Next<T extends @Nullable Object> {
    @SuppressWarnings("NullAway") // It cannot see that the value type is nullable.
    private static final Next<?> END = new Next<@Nullable Object>(null);

    private final T value;

    private Next(T value) {
        this.value = value;
    }

    /** A value, which may be null. */
    public static <T extends @Nullable Object> Next<T> of(T value) {
        return new Next<>(value);
    }

    /** The end. */
    @SuppressWarnings("unchecked") // It has no value.
    public static <T extends @Nullable Object> Next<T> end() {
        return (Next<T>) END;
    }

    /** Whether this is the end. */
    public boolean done() {
        return this == END;
    }

    /**
     * The value.
     *
     * @throws NoSuchElementException if this is the end
     */
    public T value() {
        if (done()) {
            throw new NoSuchElementException("The iterator has ended, so there is no value. Check done() first.");
        }
        return value;
    }

    @Override
    public String toString() {
        return done() ? "Next { <end> }" : "Next { " + value + " }";
    }
}
