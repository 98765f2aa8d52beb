package io.phaseloop;

import io.phaseloop.async.woven.Frame;
import io.phaseloop.internal.run.Binder;
import org.jspecify.annotations.Nullable;

/** A frame that waits for promises. An await is one {@code then}, and one reaction serves for all of a call's. */
abstract class Awaiter extends Frame {
    private static final String AWAIT = "await";

    /** How many {@code then}s may stand between two functions for one to count as the other's caller. */
    private static final int MOST_LINKS = 64;

    /** Never changes. As in {@link PromiseState}, a final field would cost each call a fence. */
    private Realm realm;

    private @Nullable Wait wait;

    Awaiter(String method) {
        this.realm = Realm.current(method);
    }

    /** The wait is over. The outcome is the value, or a {@link Thrown}. */
    abstract void wake(@Nullable Object outcome);

    /** The promise that this call will settle next. */
    abstract @Nullable Promise<?> pendingResult();

    final <T extends @Nullable Object> Promise<T> newPromise(String method) {
        realm.thread.check(method);
        return new Promise<>(realm);
    }

    @Override
    protected final void waitFor(@Nullable Promise<?> promise) {
        if (promise == null) {
            waitForValue(null);
        } else if (promise.realm != realm) {
            throw PromiseState.foreign(promise, realm);
        } else {
            promise.subscribe(beginWait());
        }
    }

    /** Awaits what is no promise, which takes one microtask. */
    final void waitForValue(@Nullable Object value) {
        beginWait().queue(PromiseState.FULFILLED, value);
    }

    @Override
    protected final @Nullable Frame caller() {
        PromiseState<?> promise = pendingResult();
        for (int links = 0; promise != null && links < MOST_LINKS; links++) {
            Reaction<?> reaction = promise.onlyReaction();
            if (reaction instanceof Wait callers) {
                return callers.awaiter;
            }
            promise = reaction == null ? null : reaction.derived();
        }
        return null;
    }

    private Wait beginWait() {
        Wait next = wait;
        if (next == null) {
            next = new Wait(this);
            wait = next;
        }
        next.bind(realm.binder.capture(AWAIT));
        return next;
    }

    static final class Wait extends Reaction<Object> {
        private Awaiter awaiter;
        private Binder.@Nullable Binding binding;

        private Wait(Awaiter awaiter) {
            super(awaiter.realm, null);
            this.awaiter = awaiter;
        }

        private void bind(Binder.@Nullable Binding next) {
            if (binding != null || next != null) {
                binding = next;
            }
        }

        @Override
        Runnable asMicrotask() {
            return binding == null ? this : realm.binder.bind(binding, this);
        }

        @Override
        @SuppressWarnings("NullAway") // A reason is never null.
        void passOn(byte outcome, @Nullable Object result) {
            awaiter.wake(outcome == FULFILLED ? result : awaiter.awaitedFailure((Throwable) result));
        }
    }
}
