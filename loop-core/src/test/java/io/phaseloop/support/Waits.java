package io.phaseloop.support;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import java.lang.ref.Reference;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for other threads, with a limit that only a hang reaches. */
public final class Waits {
    private static final long LIMIT_SECONDS = 30;

    private Waits() {}

    public static <T> T await(CompletionStage<T> stage) {
        try {
            return stage.toCompletableFuture().get(LIMIT_SECONDS, TimeUnit.SECONDS);
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            throw new AssertionError("The stage gave no value", e);
        }
    }

    /** What the stage fails with, or null if it succeeds. */
    public static Throwable failureOf(CompletionStage<?> stage) {
        return await(stage.handle((value, failure) -> failure));
    }

    public static <T> T onLoop(PhaseLoop loop, Callable<T> task) {
        return await(loop.submit(() -> Promise.resolve(task.call())));
    }

    /** Runs the action to its end on a new thread, which is foreign to every loop. */
    public static void onOtherThread(Runnable action) {
        await(CompletableFuture.runAsync(action, task -> new Thread(task, "other").start()));
    }

    /** For a state that nothing announces. */
    public static void until(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(LIMIT_SECONDS);
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("Gave up waiting until " + what);
            }
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(2));
        }
    }

    public static void untilCollected(String what, Reference<?> reference) {
        until(what + " is collected", () -> {
            System.gc();
            return reference.refersTo(null);
        });
    }
}
