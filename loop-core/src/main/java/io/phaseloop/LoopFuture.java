package io.phaseloop;

import io.phaseloop.LoopPort.CloseNotice;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A future that the loop completes. Waiting for it, or for a dependent, on the loop's thread throws. */
final class LoopFuture<T extends @Nullable Object> extends CompletableFuture<T> implements CloseNotice {
    private final Engine engine;
    private volatile boolean settledByLoop;

    LoopFuture(Engine engine) {
        this.engine = engine;
    }

    /** A future that fails if the loop ends before it is complete. */
    static <T extends @Nullable Object> LoopFuture<T> failingAtEnd(Engine engine) {
        LoopFuture<T> future = new LoopFuture<>(engine);
        if (engine.lifecycle.notices.add(future)) {
            var unused = future.whenComplete((value, failure) -> engine.lifecycle.notices.remove(future));
        } else {
            future.ended(engine.lifecycle.closedException("this work could start"));
        }
        return future;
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
    public void ended(LoopClosedException why) {
        completeExceptionally(why);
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
