package io.phaseloop;

import io.phaseloop.function.CheckedRunnable;
import io.phaseloop.internal.Failures;
import io.phaseloop.internal.Log;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides where a failure goes that no code of the user's caught. Nothing is swallowed, and nothing is thrown. */
final class ErrorPolicy {
    private final Engine engine;
    private final @Nullable Consumer<? super Throwable> onUncaught;
    private final @Nullable BiConsumer<? super Throwable, ? super Promise<?>> onUnhandledRejection;
    private final @Nullable Consumer<? super Promise<?>> onRejectionHandled;

    ErrorPolicy(Engine engine, LoopBuilder options) {
        this.engine = engine;
        this.onUncaught = options.onUncaughtException;
        this.onUnhandledRejection = options.onUnhandledRejection;
        this.onRejectionHandled = options.onRejectionHandled;
    }

    /** Any thread. */
    void guard(CheckedRunnable action) {
        try {
            action.run();
        } catch (Throwable failure) {
            report(failure);
        }
    }

    /** Any thread. */
    void report(Throwable failure) {
        if (engine.inLoop() || !engine.deliver(() -> uncaught(failure))) {
            uncaught(failure);
        }
    }

    /** On the loop's thread, or on any once the loop takes no more work. */
    @SuppressWarnings("ReferenceEquality")
    void uncaught(Throwable failure) {
        if (onUncaught == null || Failures.isFatal(failure)) {
            applyDefault(failure);
            return;
        }
        try {
            onUncaught.accept(failure);
        } catch (Throwable handlerFailure) {
            if (handlerFailure != failure) {
                handlerFailure.addSuppressed(failure);
            }
            applyDefault(handlerFailure);
        }
    }

    void unhandledRejection(Throwable reason, Promise<?> promise) {
        if (onUnhandledRejection == null) {
            uncaught(reason);
        } else {
            onUnhandledRejection.accept(reason, promise);
        }
    }

    void rejectionHandled(Promise<?> promise) {
        if (onRejectionHandled != null) {
            onRejectionHandled.accept(promise);
        }
    }

    private void applyDefault(Throwable failure) {
        boolean aborts = engine.mode != Engine.Mode.STARTED || Failures.isFatal(failure);
        if (aborts && engine.lifecycle.abort(failure)) {
            return;
        }
        try {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
        } catch (Throwable handlerFailure) {
            Log.warn("The thread's uncaught-exception handler failed on " + failure, handlerFailure);
        }
    }
}
