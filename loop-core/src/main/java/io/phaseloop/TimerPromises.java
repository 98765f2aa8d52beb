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
        return signal.<@Nullable Void>guard(engine, resolvers -> schedule.apply(resolvers::resolve)::cancel);
    }
}
