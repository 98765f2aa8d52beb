package io.phaseloop;

import io.phaseloop.async.AsyncAction;
import io.phaseloop.async.AsyncBody;
import io.phaseloop.async.woven.WovenBody;
import io.phaseloop.internal.Failures;
import org.jspecify.annotations.Nullable;

/** One call of an async function. Its promise does not refer to it, so whoever keeps that pins none of its locals. */
final class AsyncCall<T extends @Nullable Object> extends Awaiter {
    // Neither changes. As in PromiseState, a final field would cost each call a fence.
    private Promise<T> promise;
    private boolean composes;

    AsyncCall(String method, boolean composes) {
        super(method);
        this.promise = newPromise(method);
        this.composes = composes;
    }

    /** The body is an {@link AsyncBody} or an {@link AsyncAction}. */
    Promise<T> start(Object body) {
        if (body instanceof WovenBody woven) {
            woven.load(this);
        } else {
            begin(0, (frame, outcome) -> callPlain(body), "");
        }
        wake(null);
        return promise;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    void wake(@Nullable Object outcome) {
        try {
            Object result = run(outcome);
            if (result == this) {
                return;
            }
            if (composes) {
                promise.adopt(Promise.returned((Promise<?>) result));
            } else {
                promise.settle(PromiseState.FULFILLED, result);
            }
        } catch (Throwable failure) {
            promise.settle(PromiseState.REJECTED, Failures.unlessFatal(failure));
        }
    }

    @Override
    Promise<T> pendingResult() {
        return promise;
    }

    private static @Nullable Object callPlain(Object body) throws Exception {
        if (body instanceof AsyncBody<?> withValue) {
            return withValue.call();
        }
        ((AsyncAction) body).run();
        return null;
    }
}
