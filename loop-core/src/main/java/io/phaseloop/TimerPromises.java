package io.phaseloop;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The promise forms of timers and immediates, as in Node's {@code timers/promises}. Loop thread only. */
final class TimerPromises {
    private TimerPromises() {}

    static Promise<@Nullable Void> of(Engine engine, Function<Runnable, Handle> schedule) {
        Promise<@Nullable Void> promise = new Promise<>(engine);
        var unused = schedule.apply(() -> promise.settle(PromiseState.FULFILLED, null));
        return promise;
    }

    static Promise<@Nullable Void> of(Engine engine, Function<Runnable, Handle> schedule, AbortSignal signal) {
        signal.checkBelongsTo(engine);
        Resolvers<@Nullable Void> resolvers = new Resolvers<>(new Promise<>(engine));
        if (signal.aborted()) {
            resolvers.reject(new AbortException(signal.reason()));
            return resolvers.promise();
        }
        Handle handle = schedule.apply(resolvers::resolve);
        Registration listener = signal.onAbort(reason -> {
            handle.cancel();
            resolvers.reject(new AbortException(reason));
        });
        // Node removes its listener in a finally, whose microtasks show in the order.
        return resolvers.promise().andFinally(listener::close);
    }
}
