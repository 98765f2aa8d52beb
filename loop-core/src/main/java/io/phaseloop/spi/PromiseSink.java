package io.phaseloop.spi;

import static java.util.Objects.requireNonNull;

import io.phaseloop.AbortSignal;
import io.phaseloop.LoopBuilder;
import io.phaseloop.LoopClosedException;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.Resolvers;
import io.phaseloop.Settled;
import io.phaseloop.function.CheckedFunction;
import io.phaseloop.internal.Failures;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Settles a promise from a library's source. Any thread may signal: on the loop's the promise is settled at once, from
 * another in the poll phase. Until then it keeps the loop alive.
 *
 * @param <T> the promise's value
 */
public final class PromiseSink<T extends @Nullable Object> {
    private final SchedulerPort port;
    private final Resolvers<T> resolvers;
    private final Consumer<? super T> discard;
    private final Notice notice = new Notice();
    private final AtomicBoolean over = new AtomicBoolean();
    private Registration abortListener = () -> {};
    private Registration bridge = () -> {};
    private volatile Registration subscription = () -> {};
    private volatile boolean givenUp;

    private PromiseSink(PhaseLoop loop, Consumer<? super T> discard) {
        this.port = SchedulerPort.of(loop);
        this.resolvers = loop.<T>withResolvers();
        this.discard = discard;
    }

    /**
     * Loop thread only. Subscribes at once. If the signal is aborted, or the loop closes first, the subscription is
     * closed and the promise rejected. A value that comes too late goes to {@code discard}, on any thread.
     */
    public static <T extends @Nullable Object> Promise<T> toPromise(
            @Nullable AbortSignal signal,
            Consumer<? super T> discard,
            Function<PromiseSink<T>, Registration> subscribe) {
        if (signal != null && signal.aborted()) {
            return Promise.reject(Aborts.failureFor(signal.reason()));
        }
        PromiseSink<T> sink = new PromiseSink<>(PhaseLoop.current(), discard);
        sink.connect(signal, subscribe);
        return sink.resolvers.promise();
    }

    /**
     * Runs a loop on this thread until the promise of {@code main} is settled, then closes it as
     * {@link PhaseLoop#shutdownNow()} does, and returns the value or throws the reason as it is.
     */
    public static <T extends @Nullable Object> T run(LoopBuilder builder, CheckedFunction<PhaseLoop, Promise<T>> main) {
        AtomicReference<@Nullable Settled<T>> outcome = new AtomicReference<>();
        try {
            builder.run(loop -> {
                Registration call = SchedulerPort.of(loop).beginCall();
                Promise.tryCompose(() -> main.apply(loop))
                        .thenAccept(
                                value -> outcome.set(Settled.fulfilled(value)),
                                reason -> outcome.set(Settled.rejected(reason)))
                        .thenRun(() -> {
                            call.close();
                            loop.shutdownNow();
                        });
            });
        } catch (LoopClosedException aborted) {
            // Closing that overran its grace period has been logged, and does not undo the outcome.
            if (outcome.get() == null) {
                throw aborted;
            }
        }
        return requireNonNull(outcome.get(), "The loop ended before the promise was settled")
                .getOrThrow();
    }

    /** Fulfils the promise, unless this is not the first signal. */
    public void resolve(T value) {
        Value arrival = new Value(value);
        if (resolvers.promise().loop().inLoop()) {
            arrival.run();
        } else if (!port.deliver(arrival)) {
            arrival.dropped();
        }
    }

    /** Like {@link #resolve} with null, for a source that has completed with no value. */
    @SuppressWarnings("NullAway") // Only a sink of a nullable type is told this.
    public void resolveEmpty() {
        port.runOrDeliver(() -> settle(Settled.fulfilled(null)));
    }

    /** Rejects the promise, unless this is not the first signal. */
    public void reject(Throwable reason) {
        port.runOrDeliver(() -> settle(Settled.rejected(reason)));
    }

    private void connect(@Nullable AbortSignal signal, Function<PromiseSink<T>, Registration> subscribe) {
        if (signal != null) {
            abortListener = signal.onAbort(reason -> giveUp(Aborts.failureFor(reason)));
        }
        bridge = port.beginBridge("subscription of toPromise()", notice);
        if (over.get()) {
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
        // After the end there is only the subscription to close.
        boolean first = resolvers.promise().loop().inLoop() ? settle(Settled.rejected(reason)) : !over.getAndSet(true);
        if (first) {
            givenUp = true;
            subscription.close();
        }
    }

    private boolean settle(Settled<T> outcome) {
        boolean first = !over.getAndSet(true);
        if (first) {
            abortListener.close();
            bridge.close();
            resolvers.settle(outcome);
        }
        return first;
    }

    private final class Value implements Droppable {
        private final T value;

        Value(T value) {
            this.value = value;
        }

        @Override
        public void run() {
            if (!settle(Settled.fulfilled(value))) {
                dropped();
            }
        }

        @Override
        public boolean dropped() {
            discard.accept(value);
            return true;
        }
    }

    private final class Notice implements CloseNotice {
        @Override
        public void drained() {
            giveUp(port.closedException());
        }

        @Override
        public void ended(LoopClosedException why) {
            giveUp(why);
        }
    }
}
