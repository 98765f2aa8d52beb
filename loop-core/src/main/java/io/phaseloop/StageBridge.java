package io.phaseloop;

import static java.util.Objects.requireNonNull;

import io.phaseloop.LoopPort.CloseNotice;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Settles a promise from a stage, and cancels the stage when the promise can no longer wait for it. */
final class StageBridge<T extends @Nullable Object> implements CloseNotice {
    private final Engine engine;
    private final CompletionStage<? extends T> stage;
    private final Resolvers<T> resolvers;
    private final KeepAlive hold;
    private Registration abortListener = () -> {};
    private volatile @Nullable Settled<T> stageOutcome;

    private StageBridge(Engine engine, CompletionStage<? extends T> stage) {
        this.engine = engine;
        this.stage = stage;
        this.resolvers = new Resolvers<>(new Promise<T>(engine));
        this.hold = engine.holds.acquire("pending CompletionStage", Holds.Kind.WORK);
    }

    static <T extends @Nullable Object> Promise<T> of(
            Engine engine, CompletionStage<? extends T> stage, @Nullable AbortSignal signal) {
        if (signal != null) {
            signal.checkBelongsTo(engine);
        }
        StageBridge<T> bridge = new StageBridge<>(engine, stage);
        bridge.connect(signal);
        return bridge.resolvers.promise();
    }

    private void connect(@Nullable AbortSignal signal) {
        engine.lifecycle.notices.add(this);
        if (signal != null && signal.aborted()) {
            giveUp(new AbortException(signal.reason()));
            return;
        }
        if (signal != null) {
            abortListener = signal.onAbort(reason -> giveUp(new AbortException(reason)));
        }
        Runnable completion = engine.binder.bind("Promise.from", () -> finish(requireNonNull(stageOutcome)));
        var unused = stage.whenComplete((value, failure) -> {
            stageOutcome = Settled.ofStage(value, failure);
            engine.deliver(completion);
        });
    }

    private void finish(Settled<? extends T> outcome) {
        engine.lifecycle.notices.remove(this);
        abortListener.close();
        hold.close();
        resolvers.settle(outcome);
    }

    private void giveUp(Throwable reason) {
        finish(new Settled.Rejected<>(reason));
        cancelStage();
    }

    @Override
    public void closing() {
        if (stageOutcome == null) {
            giveUp(engine.lifecycle.closedException("a CompletionStage completed"));
        }
    }

    @Override
    public void ended(LoopClosedException why) {
        cancelStage();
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
