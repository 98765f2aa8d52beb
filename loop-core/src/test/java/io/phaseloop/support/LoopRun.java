package io.phaseloop.support;

import io.phaseloop.LoopBuilder;
import io.phaseloop.PhaseLoop;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * A call of {@code run} on a thread of its own.
 *
 * @param made what main returned
 * @param outcome what {@code run} threw, or null once it has returned
 */
public record LoopRun<T>(PhaseLoop loop, Thread thread, T made, CompletableFuture<Throwable> outcome) {
    /** Returns once main has run. */
    public static <T> LoopRun<T> begin(LoopBuilder options, Function<PhaseLoop, T> main) {
        CompletableFuture<LoopRun<T>> begun = new CompletableFuture<>();
        CompletableFuture<Throwable> outcome = new CompletableFuture<>();
        Thread thread = new Thread(() -> {
            try {
                options.run(
                        loop -> begun.complete(new LoopRun<>(loop, Thread.currentThread(), main.apply(loop), outcome)));
                outcome.complete(null);
            } catch (Throwable failure) {
                outcome.complete(failure);
            }
        });
        thread.start();
        return Waits.await(begun);
    }

    public void awaitSleep() {
        Waits.until("the loop sleeps", () -> thread.getState() == Thread.State.WAITING);
    }

    public Throwable awaitOutcome() {
        return Waits.await(outcome);
    }
}
