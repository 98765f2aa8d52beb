package io.phaseloop.spi;

import io.phaseloop.AbortController;
import io.phaseloop.AbortSignal;
import io.phaseloop.AsyncLocal;
import io.phaseloop.LoopClosedException;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.function.CheckedFunction;
import io.phaseloop.internal.Failures;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One subscription to a function that returns a promise. Any thread may start and cancel it.
 *
 * <p>The function is called at once on the loop's thread, otherwise in the poll phase. The outcome is passed on in the
 * microtask of a {@code then}. Both see the subscriber's {@link AsyncLocal} values.
 *
 * @param <T> the promise's value
 */
public final class PromiseCall<T extends @Nullable Object> extends Waiter {
    private final CheckedFunction<AbortSignal, ? extends Promise<? extends T>> function;
    private final Consumer<? super T> onValue;
    private final Consumer<? super Throwable> onFailure;
    private final AbortController controller;
    private final AsyncLocal.Snapshot subscribersValues = AsyncLocal.snapshot();

    /** A call that will tell one of the two consumers once, unless it is cancelled. */
    public PromiseCall(
            PhaseLoop loop,
            CheckedFunction<AbortSignal, ? extends Promise<? extends T>> function,
            Consumer<? super T> onValue,
            Consumer<? super Throwable> onFailure) {
        super(loop);
        this.function = function;
        this.onValue = onValue;
        this.onFailure = onFailure;
        this.controller = new AbortController(loop);
    }

    /** Calls the function, unless cancelled. A loop that refuses the call, or ends first, is a failure. */
    public void start() {
        if (!beginWaiting()) {
            return;
        }
        if (loop.inLoop()) {
            call();
            return;
        }
        try {
            loop.execute(() -> subscribersValues.run(this::call));
        } catch (RejectedExecutionException refusal) {
            fail(refusal);
        }
    }

    /** Skips the function if it has not been called, and otherwise aborts its signal. */
    public void cancel() {
        if (stopWaiting()) {
            controller.abort();
        }
    }

    /** For the loop alone. */
    @Override
    public void ended(LoopClosedException why) {
        if (stopWaiting()) {
            controller.abort(why);
            subscribersValues.run(() -> onFailure.accept(why));
        }
    }

    private void call() {
        if (isOver()) {
            return;
        }
        try {
            Promise<? extends T> promise = function.apply(controller.signal());
            if (promise == null) {
                throw new NullPointerException("The function returned null. Return a Promise.");
            }
            promise.thenAccept(this::succeed, this::fail);
        } catch (Throwable failure) {
            fail(Failures.unlessFatal(failure));
        }
    }

    private void succeed(T value) {
        if (stopWaiting()) {
            onValue.accept(value);
        }
    }

    private void fail(Throwable failure) {
        if (stopWaiting()) {
            onFailure.accept(failure);
        }
    }
}
