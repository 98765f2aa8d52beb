package io.phaseloop;

import io.phaseloop.LoopPort.Droppable;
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
        if (engine.inLoop() || !engine.deliver(new Report(failure))) {
            uncaught(failure);
        }
    }

    /** On the loop's thread, or on any once the loop takes no more work. */
    void uncaught(Throwable failure) {
        if (onUncaught == null || Failures.isFatal(failure)) {
            applyDefault(failure);
            return;
        }
        try {
            onUncaught.accept(failure);
        } catch (Throwable handlerFailure) {
            applyDefault(carrying(handlerFailure, failure));
        }
    }

    void unhandledRejection(Throwable reason, Promise<?> promise) {
        if (onUnhandledRejection == null) {
            uncaught(reason);
            return;
        }
        try {
            onUnhandledRejection.accept(reason, promise);
        } catch (Throwable handlerFailure) {
            uncaught(carrying(handlerFailure, reason));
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
            Log.warn("An uncaught-exception handler of " + engine.loop + " failed", carrying(handlerFailure, failure));
        }
    }

    /** A handler's own failure must not hide the one that it was given. */
    @SuppressWarnings("ReferenceEquality")
    private static Throwable carrying(Throwable handlerFailure, Throwable given) {
        if (handlerFailure != given && handlerFailure.getCause() != given) {
            handlerFailure.addSuppressed(given);
        }
        return handlerFailure;
    }

    /** A failure on its way from another thread. It is reported even if the loop is aborted first. */
    private final class Report implements Droppable {
        private final Throwable failure;

        Report(Throwable failure) {
            this.failure = failure;
        }

        @Override
        public void run() {
            uncaught(failure);
        }

        @Override
        public boolean dropped() {
            run();
            return true;
        }
    }
}
