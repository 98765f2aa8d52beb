package io.phaseloop.spi;

import io.phaseloop.AbortSignal;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.Settled;
import io.phaseloop.TimerHandle;
import io.phaseloop.function.CheckedFunction;
import java.util.concurrent.Callable;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** For adapters: the means to run a library's tasks on a loop, and to bridge its outcomes. */
public interface SchedulerPort extends LoopPort {
    /** The loop's port. */
    static SchedulerPort of(PhaseLoop loop) {
        return loop.port(SchedulerPort.class);
    }

    /** A new lane into one of the five phases that have a scheduler. */
    Lane newLane(Phase phase);

    /** The exception that explains why a task has just been refused. The refusal is counted in the loop's metrics. */
    RejectedExecutionException refusal();

    /** Makes a task visible to listeners, as scheduled here and now by {@code kind}. Without any, returns it as it is. */
    Runnable observe(String kind, Runnable task);

    /** Like {@link #observe(String, Runnable)}, with the site to name if only library code is on the stack. */
    Runnable observe(String kind, Runnable task, @Nullable StackTraceElement fallback);

    /** The user's line that is calling. Null if there is none, and on a loop without listeners. */
    @Nullable
    StackTraceElement callSite();

    /** Whether the loop has listeners, so that it is worth finding a site to pass to {@code observe}. */
    boolean isObserved();

    /** The time from which a scheduler's delay counts. On the loop's thread, a virtual clock may stall just before. */
    long delayStartNanos();

    /** Loop thread only. Like {@code setTimeout}, but takes the callback as it is: unobserved and with no context. */
    TimerHandle startTimer(Runnable callback, long delayMillis);

    /** Loop thread only. Like {@link #startTimer(Runnable, long)}, for a delay that counts from {@code startNanos}. */
    TimerHandle startTimer(Runnable callback, long delayMillis, long startNanos);

    /** Loop thread only. Like {@link #startTimer(Runnable, long)}, for a one-shot delay that closing waits for. */
    TimerHandle startDelay(Runnable callback, long delayMillis);

    /** Loop thread only. Like {@link #startDelay(Runnable, long)}, for a delay that counts from {@code startNanos}. */
    TimerHandle startDelay(Runnable callback, long delayMillis, long startNanos);

    /**
     * A call of a function that returns a promise, which will tell {@code onValue} or {@code onFailure} once. A value
     * that comes after the call was cancelled or has failed goes to {@code discard}.
     */
    <T extends @Nullable Object> PromiseCall newCall(
            CheckedFunction<AbortSignal, ? extends Promise<? extends T>> function,
            Consumer<? super T> onValue,
            Consumer<? super Throwable> onFailure,
            Consumer<? super T> discard);

    /**
     * Counts a call of another kind until the result is closed. Closing finishes it first, for as long as anything
     * exists that could settle it. It does not keep the loop alive.
     *
     * @throws RejectedExecutionException if the loop has ended or, from another thread, is shut down
     */
    Registration beginCall();

    /**
     * Adds a question that a closing loop asks, on its thread, before it gives up on its calls: whether work on another
     * thread could still settle one. When the answer turns false, something must be delivered to wake the loop.
     */
    void addWorkElsewhere(BooleanSupplier exists);

    /**
     * Loop thread only. Keeps the loop alive for an outcome from elsewhere, and tells the notice how the loop ends, until
     * the result is closed. A started loop, which needs no keeping alive, holds it weakly as in {@link #onClose}.
     */
    Registration beginBridge(String description, CloseNotice notice);

    /**
     * Runs blocking work as {@link PhaseLoop#offload} does, and then {@code onDone} in the poll phase. That gets a failure
     * if the executor refuses the work or {@link PhaseLoop#shutdownNow()} cuts it short, and nothing after an abort.
     * Closing the result interrupts or skips the work, and {@code onDone} is then not called.
     *
     * @throws RejectedExecutionException if the loop does not admit it
     */
    <T extends @Nullable Object> Registration offload(
            String description, Admission admission, Callable<? extends T> work, Consumer<? super Settled<T>> onDone);

    /** Loop thread only. The outcome of a settled promise, which now counts as handled. Null while it is pending. */
    <T extends @Nullable Object> @Nullable Settled<T> claimOutcome(Promise<T> promise);

    /**
     * Aborts a signal that the adapter has handed out. Unlike its controller, this also works once the loop has ended or
     * been aborted: the listeners then run on the calling thread.
     */
    void abortSignal(AbortSignal signal, Throwable reason);
}
