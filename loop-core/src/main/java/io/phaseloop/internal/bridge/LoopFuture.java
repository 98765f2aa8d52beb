package io.phaseloop.internal.bridge;

import io.phaseloop.internal.thread.LoopThread;
import io.phaseloop.spi.CloseNotice;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A future that the loop completes. Waiting for it, or for a dependent, on the loop's thread throws. */
public class LoopFuture<T extends @Nullable Object> extends CompletableFuture<T> {
    private final LoopThread thread;

    /** What the loop holds only weakly, and must still find for as long as this future or a dependent is reachable. */
    private final @Nullable CloseNotice notice;

    public LoopFuture(LoopThread thread, @Nullable CloseNotice notice) {
        this.thread = thread;
        this.notice = notice;
    }

    /** The JDK takes a bare {@link CancellationException} to mean that this very future was cancelled. */
    public final void fail(Throwable failure) {
        completeExceptionally(failure instanceof CancellationException ? new CompletionException(failure) : failure);
    }

    @Override
    public <U> CompletableFuture<U> newIncompleteFuture() {
        return new LoopFuture<>(thread, notice);
    }

    @Override
    public final T get() throws InterruptedException, ExecutionException {
        refuseToDeadlock("get");
        return super.get();
    }

    @Override
    public final T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        refuseToDeadlock("get");
        return super.get(timeout, unit);
    }

    @Override
    public final T join() {
        refuseToDeadlock("join");
        return super.join();
    }

    private void refuseToDeadlock(String method) {
        if (!isDone() && thread.inLoop()) {
            throw new IllegalStateException(method + "() would block thread \""
                    + thread.thread().getName() + "\", which " + thread + " needs in order to complete this future."
                    + " Use Promise.from(future).then(...) instead, or await() on a LoopDriver.");
        }
    }
}
