package io.phaseloop.internal.run;

import io.phaseloop.AbortException;
import io.phaseloop.AggregateException;
import io.phaseloop.LoopClosedException;
import io.phaseloop.Promise;
import io.phaseloop.function.CheckedRunnable;
import io.phaseloop.internal.Failures;
import io.phaseloop.internal.Log;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.thread.LoopThread;
import io.phaseloop.internal.thread.Mode;
import io.phaseloop.spi.Droppable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Decides where a failure goes that no code of the user's caught. Nothing is swallowed, and nothing is thrown. */
public final class ErrorPolicy {
    private final Mode mode;
    private final LoopThread thread;
    private final LoopState state;
    private final AtomicLong uncaughtCount = new AtomicLong();
    private final @Nullable Consumer<? super Throwable> onUncaught;
    private final @Nullable BiConsumer<? super Throwable, ? super Promise<?>> onUnhandledRejection;
    private final @Nullable Consumer<? super Promise<?>> onRejectionHandled;

    public ErrorPolicy(Mode mode, LoopThread thread, LoopState state, Handlers handlers) {
        this.mode = mode;
        this.thread = thread;
        this.state = state;
        this.onUncaught = handlers.onUncaught();
        this.onUnhandledRejection = handlers.onUnhandledRejection();
        this.onRejectionHandled = handlers.onRejectionHandled();
    }

    /** Any thread. */
    public long uncaughtCount() {
        return uncaughtCount.get();
    }

    /** Whether the failure says no more than that closing has cut a wait short, which is nobody's fault. */
    public boolean comesOfTheCut(@Nullable Throwable failure) {
        if (failure instanceof AggregateException all) {
            return !all.errors().isEmpty() && all.errors().stream().allMatch(this::comesOfTheCut);
        }
        if (failure instanceof AbortException abort) {
            return comesOfTheCut(abort.reason());
        }
        return failure instanceof LoopClosedException && state.isCut();
    }

    /** Any thread. */
    public void guard(CheckedRunnable action) {
        try {
            action.run();
        } catch (Throwable failure) {
            report(failure);
        }
    }

    /** Any thread. */
    public void report(Throwable failure) {
        if (thread.inLoop() || !thread.deliver(new Report(failure))) {
            uncaught(failure);
        }
    }

    /** On the loop's thread, or on any once the loop takes no more work. */
    public void uncaught(Throwable failure) {
        uncaughtCount.incrementAndGet();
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

    public void unhandledRejection(Throwable reason, Promise<?> promise) {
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

    public void rejectionHandled(Promise<?> promise) {
        if (onRejectionHandled != null) {
            onRejectionHandled.accept(promise);
        }
    }

    private void applyDefault(Throwable failure) {
        boolean aborts = mode != Mode.STARTED || Failures.isFatal(failure);
        if (aborts && state.abort(failure)) {
            return;
        }
        try {
            Thread current = Thread.currentThread();
            current.getUncaughtExceptionHandler().uncaughtException(current, failure);
        } catch (Throwable handlerFailure) {
            Log.warn("An uncaught-exception handler of " + state + " failed", carrying(handlerFailure, failure));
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
