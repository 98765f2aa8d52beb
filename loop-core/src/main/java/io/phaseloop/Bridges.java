package io.phaseloop;

import io.phaseloop.function.CheckedFunction;
import io.phaseloop.internal.Failures;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Carries the outcome of a promise to other threads, and that of blocking work to a promise. */
final class Bridges {
    private static final String OFFLOADED = "offloaded work";

    private Bridges() {}

    static <T extends @Nullable Object> CompletableFuture<T> submit(
            Engine engine, CheckedFunction<LoopFuture<T>, Promise<T>> task) {
        LoopFuture<T> future = LoopFuture.settledAtEnd(engine, () -> null);
        Runnable begin = engine.binder.observe("submit", () -> {
            if (!future.isDone()) {
                begin(engine, task, future);
            }
        });
        if (!engine.poll.offer(begin, LoopPort.Admission.LIMITED)) {
            future.cancel(false);
            throw engine.refusal();
        }
        return future;
    }

    private static <T extends @Nullable Object> void begin(
            Engine engine, CheckedFunction<LoopFuture<T>, Promise<T>> task, LoopFuture<T> future) {
        try {
            Promise<T> promise = task.apply(future);
            if (Promise.returned(promise).engine != engine) {
                throw PromiseState.foreign(promise, engine);
            }
            forward(promise, future);
        } catch (Throwable failure) {
            future.settle(null, Failures.unlessFatal(failure));
        }
    }

    /** A signal that is aborted when the future is cancelled, or given up in another way such as by a timeout. */
    static AbortSignal abortedWith(Engine engine, LoopFuture<?> future) {
        AbortController controller = new AbortController(engine.loop);
        var unused = future.whenComplete((value, failure) -> {
            if (failure != null && !future.isSettledByLoop()) {
                controller.abort(failure);
            }
        });
        return controller.signal();
    }

    static <T extends @Nullable Object> CompletableFuture<T> toFuture(Promise<T> promise) {
        // A loop that ended in good order no longer touches its promises, so any thread may read them.
        LoopFuture<T> future = LoopFuture.settledAtEnd(
                promise.engine, () -> promise.engine.lifecycle.abortCause() == null ? promise.outcome() : null);
        promise.engine.runOrDeliver(() -> forward(promise, future));
        return future;
    }

    private static <T extends @Nullable Object> void forward(Promise<T> promise, LoopFuture<T> future) {
        promise.thenAccept(value -> future.settle(value, null), reason -> future.settle(null, reason));
    }

    static <T extends @Nullable Object> Promise<T> offload(
            Engine engine, Callable<? extends T> work, Executor executor) {
        Resolvers<T> resolvers = new Resolvers<>(new Promise<T>(engine));
        engine.offloads.<T>start(OFFLOADED, executor, work, resolvers::settle, result -> {});
        return resolvers.promise();
    }

    static <T extends @Nullable Object> Promise<T> offload(
            Engine engine, Callable<? extends T> work, Executor executor, AbortSignal signal) {
        return signal.<T>guard(
                engine, resolvers -> engine.offloads.<T>start(OFFLOADED, executor, work, resolvers::settle, r -> {}));
    }
}
