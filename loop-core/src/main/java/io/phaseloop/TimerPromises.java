package io.phaseloop;

import io.phaseloop.spi.Droppable;
import org.jspecify.annotations.Nullable;

/** The promise forms of timers and immediates, as in Node's {@code timers/promises}. Loop thread only. */
final class TimerPromises {
    private TimerPromises() {}

    static Promise<@Nullable Void> sleep(Realm realm, long delayMillis) {
        Promise<@Nullable Void> promise = new Promise<>(realm);
        if (!realm.state.isCut()) {
            realm.loop.setTimeout(new Sleep(new Resolvers<>(promise)), delayMillis);
        }
        return promise;
    }

    static Promise<@Nullable Void> sleep(Realm realm, long delayMillis, AbortSignal signal) {
        return signal.<@Nullable Void>guard(
                realm,
                resolvers -> realm.state.isCut()
                        ? () -> {}
                        : realm.loop.setTimeout(new Sleep(resolvers), delayMillis)::cancel);
    }

    static Promise<@Nullable Void> immediate(Realm realm) {
        Promise<@Nullable Void> promise = new Promise<>(realm);
        realm.loop.setImmediate(() -> promise.settle(PromiseState.FULFILLED, null));
        return promise;
    }

    static Promise<@Nullable Void> immediate(Realm realm, AbortSignal signal) {
        return signal.<@Nullable Void>guard(realm, resolvers -> realm.loop.setImmediate(resolvers::resolve)::cancel);
    }

    /** The cut rejects it. A sleep that is begun afterwards gets no timer, so that a retry loop cannot spin. */
    private record Sleep(Resolvers<@Nullable Void> resolvers) implements Droppable {
        @Override
        public void run() {
            resolvers.resolve();
        }

        @Override
        public boolean dropped() {
            Realm realm = resolvers.promise().realm;
            LoopClosedException why = realm.state.cutException();
            if (why != null && realm.thread.inLoop()) {
                resolvers.reject(why);
            }
            return true;
        }
    }
}
