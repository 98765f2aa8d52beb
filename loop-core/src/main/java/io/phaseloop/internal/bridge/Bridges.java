package io.phaseloop.internal.bridge;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.phaseloop.AbortSignal;
import io.phaseloop.KeepAlive;
import io.phaseloop.LoopClosedException;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.Resolvers;
import io.phaseloop.Settled;
import io.phaseloop.VirtualClock.Wait;
import io.phaseloop.internal.run.Binder;
import io.phaseloop.internal.run.CloseNotices;
import io.phaseloop.internal.run.Holds;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.thread.LoopThread;
import io.phaseloop.internal.thread.Mode;
import io.phaseloop.spi.Aborts;
import io.phaseloop.spi.CloseNotice;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Carries outcomes between promises and the JDK's futures. */
public final class Bridges {
    private final Mode mode;
    private final LoopThread thread;
    private final LoopState state;
    private final Binder binder;
    private final Holds holds;
    private final CloseNotices notices;
    private final PromiseAccess promises;

    public Bridges(
            Mode mode,
            LoopThread thread,
            LoopState state,
            Binder binder,
            Holds holds,
            CloseNotices notices,
            PromiseAccess promises) {
        this.mode = mode;
        this.thread = thread;
        this.state = state;
        this.binder = binder;
        this.holds = holds;
        this.notices = notices;
        this.promises = promises;
    }

    /**
     * Loop thread only. Keeps the loop alive, and tells the notice how it ends. Whether a loop runs dry must not depend
     * on the collector, so only one that never does may let go of a bridge whose source is gone.
     */
    public Registration begin(String description, CloseNotice notice) {
        return begin(description, Wait.SOURCE, notice);
    }

    private Registration begin(String description, Wait wait, CloseNotice notice) {
        KeepAlive hold = holds.acquire(description, Holds.Kind.BRIDGE, wait);
        Registration told = mode == Mode.STARTED ? notices.addWeakly(notice, hold::close) : notices.retain(notice);
        return () -> {
            told.close();
            hold.close();
        };
    }

    /** Loop thread only. */
    public <T extends @Nullable Object> Promise<T> from(
            CompletionStage<? extends T> stage, @Nullable AbortSignal signal) {
        Resolvers<T> resolvers = promises.loop().<T>withResolvers();
        new FromStage<T>(stage, resolvers).connect(signal);
        return resolvers.promise();
    }

    /** Any thread. */
    public <T extends @Nullable Object> CompletableFuture<T> toFuture(Promise<T> promise) {
        ToFuture<T> bridge = new ToFuture<>(promise);
        Registration told = notices.addWeakly(bridge);
        var unused = bridge.future.whenComplete((value, failure) -> told.close());
        thread.runOrDeliver(() -> promise.thenAccept(bridge.future::complete, bridge.future::fail));
        return bridge.future;
    }

    private final class ToFuture<T extends @Nullable Object> implements CloseNotice {
        private final LoopFuture<T> future = new LoopFuture<>(thread, this);
        private final Promise<T> promise;

        ToFuture(Promise<T> promise) {
            this.promise = promise;
        }

        @Override
        public void drained() {
            // On a loop that is about to run dry, a waiter that is told later may yet bring it back to life.
            if (state.isCut() && !future.isDone()) {
                settle(requireNonNullElse(
                        promises.claimOutcome(promise), Settled.<T>rejected(state.closedException())));
            }
        }

        @Override
        public void ended(LoopClosedException why) {
            Settled<T> last = state.abortCause() == null ? promises.lastOutcome(promise) : null;
            settle(requireNonNullElse(last, Settled.<T>rejected(why)));
        }

        private void settle(Settled<T> outcome) {
            if (outcome instanceof Settled.Rejected<T> rejected) {
                future.fail(rejected.reason());
            } else {
                future.complete(outcome.getOrThrow());
            }
        }
    }

    /** The stage is its caller's, and others may share it. So only the caller's signal ever cancels it. */
    private final class FromStage<T extends @Nullable Object> implements CloseNotice {
        private final CompletionStage<? extends T> stage;
        private final Resolvers<T> resolvers;
        private Registration bridge = () -> {};
        private Registration abortListener = () -> {};
        private volatile @Nullable Settled<T> stageOutcome;

        FromStage(CompletionStage<? extends T> stage, Resolvers<T> resolvers) {
            this.stage = stage;
            this.resolvers = resolvers;
        }

        void connect(@Nullable AbortSignal signal) {
            if (signal != null && signal.aborted()) {
                abort(signal.reason());
                return;
            }
            if (signal != null) {
                abortListener = signal.onAbort(this::abort);
            }
            Runnable completion = binder.bind("Promise.from", () -> finish(requireNonNull(stageOutcome)));
            var unused = stage.whenComplete((value, failure) -> {
                stageOutcome = Settled.ofStage(value, failure);
                thread.deliver(completion);
            });
            // The queued outcome of a finished stage needs no bridge, unless a test tool wants to know of the wait.
            if (stageOutcome == null || binder.isObserved()) {
                bridge = begin("pending CompletionStage", Wait.STAGE, this);
            }
        }

        @Override
        public void cut(LoopClosedException why) {
            if (stageOutcome == null) {
                // The abort listener stays, for a signal that the cut has yet to reach.
                bridge.close();
                resolvers.reject(why);
            }
        }

        private void finish(Settled<? extends T> outcome) {
            bridge.close();
            abortListener.close();
            resolvers.settle(outcome);
        }

        private void abort(@Nullable Throwable reason) {
            try {
                finish(Settled.<T>rejected(Aborts.failureFor(reason)));
            } finally {
                cancelStage();
            }
        }

        private void cancelStage() {
            try {
                // True asks a future that can, such as the JDK HTTP client's, to stop its work too.
                stage.toCompletableFuture().cancel(true);
            } catch (UnsupportedOperationException notCancellable) {
                // CompletionStage lets an implementation offer no future, and then there is no way to stop it.
            }
        }
    }
}
