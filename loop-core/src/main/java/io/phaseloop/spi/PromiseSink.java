package io.phaseloop.spi;

import io.phaseloop.AbortException;
import io.phaseloop.AbortSignal;
import io.phaseloop.KeepAlive;
import io.phaseloop.LoopBuilder;
import io.phaseloop.LoopClosedException;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.Resolvers;
import io.phaseloop.Settled;
import io.phaseloop.function.CheckedFunction;
import io.phaseloop.internal.Failures;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Settles a promise from a library's source. Any thread may signal: on the loop's the promise is settled at once, from
 * another in the poll phase. Until then it keeps the loop alive.
 *
 * @param <T> the promise's value
 */
public final class PromiseSink<T extends @Nullable Object> extends Waiter {
    private final Resolvers<T> resolvers = Promise.withResolvers();
    private Registration abortListener = () -> {};
    private @Nullable KeepAlive hold;
    private volatile Registration subscription = () -> {};
    private volatile boolean givenUp;

    private PromiseSink() {
        super(PhaseLoop.current());
    }

    /**
     * Loop thread only. Subscribes at once. If the signal is aborted, or the loop closes first, the subscription is
     * closed and the promise rejected.
     */
    public static <T extends @Nullable Object> Promise<T> toPromise(
            @Nullable AbortSignal signal, Function<PromiseSink<T>, Registration> subscribe) {
        if (signal != null && signal.aborted()) {
            return Promise.reject(new AbortException(signal.reason()));
        }
        PromiseSink<T> sink = new PromiseSink<>();
        sink.connect(signal, subscribe);
        return sink.resolvers.promise();
    }

    /**
     * Runs a loop on this thread until the promise of {@code main} is settled, then closes it, and returns the value or
     * throws the reason as it is.
     */
    public static <T extends @Nullable Object> T run(LoopBuilder builder, CheckedFunction<PhaseLoop, Promise<T>> main) {
        AtomicReference<@Nullable Settled<T>> outcome = new AtomicReference<>();
        builder.run(loop -> Promise.tryCompose(() -> main.apply(loop))
                .thenAccept(
                        value -> outcome.set(Settled.fulfilled(value)), reason -> outcome.set(Settled.rejected(reason)))
                .thenRun(loop::shutdown));
        return Objects.requireNonNull(outcome.get(), "The loop ended before the promise was settled")
                .getOrThrow();
    }

    /** Fulfils the promise, unless this is not the first signal. */
    public void resolve(T value) {
        port.runOrDeliver(() -> settle(Settled.fulfilled(value)));
    }

    /** Like {@link #resolve} with null, for a source that has completed with no value. */
    @SuppressWarnings("NullAway") // Only a sink of a nullable type is told this.
    public void resolveEmpty() {
        resolve(null);
    }

    /** Rejects the promise, unless this is not the first signal. */
    public void reject(Throwable reason) {
        port.runOrDeliver(() -> settle(Settled.rejected(reason)));
    }

    /** For the loop alone. */
    @Override
    public void drained() {
        giveUp(port.closedException());
    }

    /** For the loop alone. */
    @Override
    public void ended(LoopClosedException why) {
        if (stopWaiting()) {
            unsubscribe();
        }
    }

    private void connect(@Nullable AbortSignal signal, Function<PromiseSink<T>, Registration> subscribe) {
        if (signal != null) {
            abortListener = signal.onAbort(reason -> giveUp(new AbortException(reason)));
        }
        hold = loop.keepAlive("subscription of toPromise()");
        if (!beginWaiting()) {
            return;
        }
        try {
            subscription = subscribe.apply(this);
        } catch (Throwable failure) {
            reject(Failures.unlessFatal(failure));
        }
        if (givenUp) {
            subscription.close();
        }
    }

    private void giveUp(Throwable reason) {
        if (settle(Settled.rejected(reason))) {
            unsubscribe();
        }
    }

    private void unsubscribe() {
        givenUp = true;
        subscription.close();
    }

    private boolean settle(Settled<T> outcome) {
        boolean first = stopWaiting();
        if (first) {
            abortListener.close();
            Objects.requireNonNull(hold).close();
            resolvers.settle(outcome);
        }
        return first;
    }
}
