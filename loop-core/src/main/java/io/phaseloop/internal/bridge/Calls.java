package io.phaseloop.internal.bridge;

import static java.util.Objects.requireNonNull;

import io.phaseloop.AbortController;
import io.phaseloop.AbortException;
import io.phaseloop.AbortSignal;
import io.phaseloop.LoopClosedException;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.function.CheckedFunction;
import io.phaseloop.internal.Failures;
import io.phaseloop.internal.Fields;
import io.phaseloop.internal.run.Binder;
import io.phaseloop.internal.run.CloseNotices;
import io.phaseloop.internal.thread.CallCounts;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.thread.LoopThread;
import io.phaseloop.spi.Admission;
import io.phaseloop.spi.CallContext;
import io.phaseloop.spi.CloseNotice;
import io.phaseloop.spi.Droppable;
import io.phaseloop.spi.PromiseCall;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The calls of one loop: {@code submit}, {@code fromPromise} and their like. Any thread. */
public final class Calls {
    private static final VarHandle STAGE = Fields.find(MethodHandles.lookup(), Call.class, "stage", int.class);

    private static final int NEW = 0;
    private static final int COUNTED = 1;
    private static final int RETAINED = 2;
    private static final int OVER = 3;

    private final LoopThread thread;
    private final LoopState state;
    private final CallCounts counts;
    private final Binder binder;
    private final CloseNotices notices;
    private final PromiseAccess promises;

    /** One for all that never arrive: a stack trace for each of a million could exhaust the heap. */
    private volatile @Nullable LoopClosedException neverArrived;

    public Calls(LoopThread thread, LoopState state, Binder binder, CloseNotices notices, PromiseAccess promises) {
        this.thread = thread;
        this.state = state;
        this.counts = state.calls();
        this.binder = binder;
        this.notices = notices;
        this.promises = promises;
    }

    public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<Promise<T>> task) {
        return new Submission<T>(null, task).submit();
    }

    public <T extends @Nullable Object> CompletableFuture<T> submit(CheckedFunction<AbortSignal, Promise<T>> task) {
        AbortSignal signal = newSignal();
        return new Submission<T>(signal, () -> task.apply(signal)).submit();
    }

    public <T extends @Nullable Object> PromiseCall newCall(
            CheckedFunction<AbortSignal, ? extends Promise<? extends T>> function,
            Consumer<? super T> onValue,
            Consumer<? super Throwable> onFailure,
            Consumer<? super T> discard) {
        AbortSignal signal = newSignal();
        return new Subscription<T>(signal, () -> function.apply(signal), onValue, onFailure, discard);
    }

    /** Counts a call that an adapter runs itself. */
    public Registration begin() {
        if (isRefused()) {
            throw thread.refusal();
        }
        counts.accepted();
        counts.notArriving();
        // Closing may have looked at the count just before.
        if (isRefused()) {
            countEnd();
            throw thread.refusal();
        }
        AtomicBoolean counted = new AtomicBoolean(true);
        return () -> {
            if (counted.getAndSet(false)) {
                countEnd();
            }
        };
    }

    /** Fails the call, if the task is one. For a task in the inbox of a loop that will not come to take it. */
    public static void abandon(Runnable task) {
        if (Binder.unbound(task) instanceof Call<?> call) {
            call.dropped();
        }
    }

    private void countEnd() {
        if (thread.inLoop() && !state.isClosing()) {
            counts.endedOnLoop();
        } else {
            state.callEnded();
        }
    }

    private boolean isRefused() {
        return state.isShutdown() && !thread.inLoop();
    }

    private AbortSignal newSignal() {
        return new AbortController(promises.loop()).signal();
    }

    /**
     * Ends exactly once: of itself, by cancellation, or because its loop can do no more for it. Until it arrives only
     * the inbox holds it, so that callers share no lock with the loop.
     */
    private abstract class Call<T extends @Nullable Object> implements Droppable, CloseNotice {
        final CallContext context = binder.captureContext();
        private final @Nullable AbortSignal signal;

        /** Null once it has been called. Loop thread only. */
        private @Nullable Callable<? extends Promise<? extends T>> function;

        /** Published by the change to {@code RETAINED}. */
        private @Nullable Registration notice;

        // Not private, since a handle needs access to it.
        volatile int stage;

        Call(@Nullable AbortSignal signal, Callable<? extends Promise<? extends T>> function) {
            this.signal = signal;
            this.function = function;
        }

        abstract void succeeded(T value);

        abstract void failed(Throwable failure);

        void discard(T value) {}

        /** Returns false if the call is over already. Counted before it is admitted, so closing cannot miss it. */
        final boolean count() {
            counts.accepted();
            boolean counted = STAGE.compareAndSet(this, NEW, COUNTED);
            if (!counted) {
                counts.notArriving();
                countEnd();
            }
            return counted;
        }

        /** Returns false if it is refused. */
        final boolean post(String kind) {
            boolean posted = thread.offer(binder.bind(kind, context, this), Admission.CALL);
            if (!posted) {
                state.callRefused();
            } else if (state.abortCause() != null) {
                // The inbox of a blocked loop may have been searched already.
                dropped();
            }
            return posted;
        }

        /** Returns true to the one caller that may now signal the end. */
        final boolean end() {
            int before = (int) STAGE.getAndSet(this, OVER);
            if (before == RETAINED) {
                requireNonNull(notice).close();
            }
            if (before == COUNTED || before == RETAINED) {
                countEnd();
            }
            return before != OVER;
        }

        final void abortSignal(Throwable reason) {
            if (signal != null) {
                promises.abort(signal, reason);
            }
        }

        @Override
        public final void run() {
            var task = requireNonNull(function);
            function = null;
            counts.arrived();
            if (!retain()) {
                return;
            }
            try {
                Promise<? extends T> promise = task.call();
                promises.checkReturned(promise);
                var unused = promise.then(this::succeed, this::fail);
            } catch (Throwable failure) {
                fail(Failures.unlessFatal(failure));
            }
        }

        /** Returns false if the call is over. */
        private boolean retain() {
            Registration added = notices.retain(this);
            notice = added;
            boolean retained = STAGE.compareAndSet(this, COUNTED, RETAINED);
            if (!retained) {
                added.close();
            }
            return retained;
        }

        @Override
        public final boolean dropped() {
            LoopClosedException why = neverArrived;
            if (why == null) {
                why = state.closedException();
                neverArrived = why;
            }
            ended(why);
            return true;
        }

        /** Returns whether that has ended the call. */
        private boolean succeed(T value) {
            boolean ends = end();
            if (ends) {
                succeeded(value);
            } else {
                discard(value);
            }
            return ends;
        }

        /** Returns whether that has ended the call. */
        final boolean fail(Throwable failure) {
            boolean ends = end();
            if (ends) {
                failed(failure);
            }
            return ends;
        }

        @Override
        public final void cut(LoopClosedException why) {
            abortSignal(why);
        }

        @Override
        public final void drained() {
            ended(state.closedException());
        }

        @Override
        public final void ended(LoopClosedException why) {
            if (end()) {
                abortSignal(why);
                context.run(() -> failed(why));
            }
        }
    }

    private final class Submission<T extends @Nullable Object> extends Call<T> {
        /** Unless the call is over, whoever completes this has cancelled it, or given it up in another way. */
        private final LoopFuture<T> future = new LoopFuture<>(thread, null) {
            @Override
            public boolean cancel(boolean mayInterrupt) {
                return giveUp(super.cancel(mayInterrupt));
            }

            @Override
            public boolean complete(T value) {
                return giveUp(super.complete(value));
            }

            @Override
            public boolean completeExceptionally(Throwable failure) {
                return giveUp(super.completeExceptionally(failure));
            }
        };

        Submission(@Nullable AbortSignal signal, Callable<Promise<T>> task) {
            super(signal, task);
        }

        CompletableFuture<T> submit() {
            if (isRefused() || !count() || !post("submit")) {
                end();
                throw thread.refusal();
            }
            return future;
        }

        private boolean giveUp(boolean completed) {
            if (stage != OVER && end()) {
                var unused = future.whenComplete((value, failure) -> {
                    if (failure != null) {
                        abortSignal(failure);
                    }
                });
            }
            return completed;
        }

        @Override
        void succeeded(T value) {
            future.complete(value);
        }

        @Override
        void failed(Throwable failure) {
            future.fail(failure);
        }
    }

    private final class Subscription<T extends @Nullable Object> extends Call<T> implements PromiseCall {
        private final Consumer<? super T> onValue;
        private final Consumer<? super Throwable> onFailure;
        private final Consumer<? super T> discard;

        Subscription(
                AbortSignal signal,
                Callable<? extends Promise<? extends T>> function,
                Consumer<? super T> onValue,
                Consumer<? super Throwable> onFailure,
                Consumer<? super T> discard) {
            super(signal, function);
            this.onValue = onValue;
            this.onFailure = onFailure;
            this.discard = discard;
        }

        @Override
        public void start() {
            if (isRefused()) {
                fail(
                        state.admits(Admission.ALWAYS)
                                ? thread.refusal()
                                : state.closedException("this work could start"));
                return;
            }
            if (!count()) {
                return;
            }
            if (thread.inLoop()) {
                run();
            } else if (!post("fromPromise")) {
                fail(thread.refusal());
            }
        }

        @Override
        public void cancel() {
            if (end()) {
                abortSignal(new AbortException(null));
            }
        }

        @Override
        void succeeded(T value) {
            onValue.accept(value);
        }

        @Override
        void failed(Throwable failure) {
            onFailure.accept(failure);
        }

        @Override
        void discard(T value) {
            discard.accept(value);
        }
    }
}
