package io.phaseloop;

import static io.phaseloop.internal.Checks.required;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The means to settle one promise. The first call decides, and later ones do nothing. Loop thread only: to settle a
 * promise from another thread, use {@link Promise#from}.
 *
 * @param <T> the promise's value
 */
public final class Resolvers<T extends @Nullable Object> implements Consumer<T> {
    private final Promise<T> promise;
    private boolean decided;

    Resolvers(Promise<T> promise) {
        this.promise = promise;
    }

    /** The promise. Any thread. */
    public Promise<T> promise() {
        return promise;
    }

    /** Fulfils the promise with the value. */
    public void resolve(T value) {
        if (decide("resolve")) {
            promise.settle(PromiseState.FULFILLED, value);
        }
    }

    /** Fulfils the promise with null, which is how a {@code Promise<Void>} succeeds. */
    @SuppressWarnings("NullAway") // It cannot see that the value type may be nullable.
    public void resolve() {
        resolve(null);
    }

    /** The same as {@link #resolve(Object)}, so that an executor's {@code resolve} can be passed as a callback. */
    @Override
    public void accept(T value) {
        resolve(value);
    }

    /** Makes the promise follow another: JavaScript's {@code resolve(promise)}, two microtasks included. */
    public void adopt(Promise<? extends T> other) {
        required(other, "adopt", "promise");
        if (decide("adopt")) {
            promise.adopt(other);
        }
    }

    /** Rejects the promise with the reason. */
    public void reject(Throwable reason) {
        required(reason, "reject", "reason");
        if (decide("reject")) {
            promise.settle(PromiseState.REJECTED, reason);
        }
    }

    /** Fulfils or rejects the promise, as the outcome says. */
    public void settle(Settled<? extends T> outcome) {
        required(outcome, "settle", "outcome");
        if (outcome instanceof Settled.Rejected<?> rejected) {
            reject(rejected.reason());
        } else {
            resolve(outcome.getOrThrow());
        }
    }

    private boolean decide(String method) {
        promise.realm.thread.check(method);
        boolean first = !decided;
        decided = true;
        return first;
    }
}
