package io.phaseloop;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.internal.Failures;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/**
 * The outcome of a promise, as {@link Promise#allSettled} gives it. Any thread may read it.
 *
 * @param <T> the value
 */
public sealed interface Settled<T extends @Nullable Object> {
    /** Returns the value, or throws the reason as it is, even if checked. */
    T getOrThrow();

    /** A success. */
    static <T extends @Nullable Object> Settled<T> fulfilled(T value) {
        return new Fulfilled<>(value);
    }

    /** A failure. */
    static <T extends @Nullable Object> Settled<T> rejected(Throwable reason) {
        return new Rejected<>(reason);
    }

    /** The outcome that a stage's {@code whenComplete} reports, without the {@link CompletionException} around it. */
    @SuppressWarnings("NullAway") // With no failure, the value is the stage's own, null or not.
    static <T extends @Nullable Object> Settled<T> ofStage(@Nullable T value, @Nullable Throwable failure) {
        if (failure == null) {
            return new Fulfilled<>(value);
        }
        return new Rejected<>(
                failure instanceof CompletionException && failure.getCause() != null ? failure.getCause() : failure);
    }

    /**
     * A success.
     *
     * @param value the result
     * @param <T> its type
     */
    record Fulfilled<T extends @Nullable Object>(T value) implements Settled<T> {
        @Override
        public T getOrThrow() {
            return value;
        }
    }

    /**
     * A failure.
     *
     * @param reason why
     * @param <T> the type that the result would have had
     */
    record Rejected<T extends @Nullable Object>(Throwable reason) implements Settled<T> {
        /** Refuses a null reason. */
        public Rejected {
            required(reason, "Settled.rejected", "reason");
        }

        @Override
        public T getOrThrow() {
            throw Failures.rethrow(reason);
        }
    }
}
