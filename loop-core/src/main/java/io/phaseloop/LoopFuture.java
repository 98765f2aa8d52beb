package io.phaseloop;

import static java.util.Objects.requireNonNullElse;

import io.phaseloop.LoopPort.CloseNotice;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A future that the loop completes. Waiting for it, or for a dependent, on the loop's thread throws. */
final class LoopFuture<T extends @Nullable Object> extends CompletableFuture<T> {
    private final Engine engine;
    private volatile boolean settledByLoop;

    LoopFuture(Engine engine) {
        this.engine = engine;
    }

    /** A future that, if the loop ends before it is complete, takes the last outcome there is, or else fails. */
    static <T extends @Nullable Object> LoopFuture<T> settledAtEnd(
            Engine engine, Supplier<@Nullable Settled<T>> lastOutcome) {
        LoopFuture<T> future = new LoopFuture<>(engine);
        CloseNotice notice = new CloseNotice() {
            @Override
            public void ended(LoopClosedException why) {
                future.settle(requireNonNullElse(lastOutcome.get(), Settled.rejected(why)));
            }
        };
        if (engine.lifecycle.notices.add(notice)) {
            var unused = future.whenComplete((value, failure) -> engine.lifecycle.notices.remove(notice));
        } else {
            notice.ended(engine.lifecycle.closedException("this work could start"));
        }
        return future;
    }

    private void settle(Settled<T> outcome) {
        if (outcome instanceof Settled.Rejected<T> rejected) {
            settle(null, rejected.reason());
        } else {
            settle(outcome.getOrThrow(), null);
        }
    }

    void settle(@Nullable T value, @Nullable Throwable failure) {
        settledByLoop = true;
        if (failure == null) {
            complete(value);
        } else {
            completeExceptionally(failure);
        }
    }

    boolean isSettledByLoop() {
        return settledByLoop;
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        return new LoopFuture<>(engine);
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        refuseToDeadlock("get");
        return super.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        refuseToDeadlock("get");
        return super.get(timeout, unit);
    }

    @Override
    public T join() {
        refuseToDeadlock("join");
        return super.join();
    }

    private void refuseToDeadlock(String method) {
        if (!isDone() && engine.inLoop()) {
            throw new IllegalStateException(method + "() would block thread \"" + engine.thread.getName()
                    + "\", which " + engine.loop + " needs in order to complete this future."
                    + " Use Promise.from(future).then(...) instead, or await() on a LoopDriver.");
        }
    }
}
