package io.phaseloop;

import static io.phaseloop.internal.Checks.required;

import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The service entrance of a loop, for authors of adapters, I/O resources and test tools. Applications do not need it.
 * Any thread may call a method unless it says otherwise.
 */
public final class LoopPort {
    private final Engine engine;
    private final Map<Class<?>, Object> attachments = new ConcurrentHashMap<>();

    LoopPort(Engine engine) {
        this.engine = engine;
    }

    /** The loop's port. */
    public static LoopPort of(PhaseLoop loop) {
        return loop.port;
    }

    /** Whether this thread is inside a callback of any loop. False on a driver's thread between advances. */
    public static boolean isInCallback() {
        LoopHost host = LoopHost.current();
        return host != null && host.isRunning();
    }

    /** Throws the standard error, naming {@code method}, unless this is the thread of a loop that has not ended. */
    public void checkThread(String method) {
        engine.checkThread(method);
    }

    /** This loop's one object of the type, made on first use. It lives as long as the loop does. */
    public <T> T attachment(Class<T> type, Function<? super PhaseLoop, ? extends T> factory) {
        Object known = attachments.get(type);
        return type.cast(known != null ? known : attachments.computeIfAbsent(type, key -> factory.apply(engine.loop)));
    }

    /** Loop thread only. The outcome of a settled promise, which now counts as handled. Null while it is pending. */
    public <T extends @Nullable Object> @Nullable Settled<T> claimOutcome(Promise<T> promise) {
        promise.engine.checkThread("claimOutcome");
        return promise.claimOutcome();
    }

    /** A new lane into one of the five phases that have a scheduler. */
    public Lane newLane(Phase phase) {
        return new Lane(engine, PerPhase.PHASES.get(phase));
    }

    /** Makes a task visible to listeners, as scheduled here and now by {@code kind}. Without any, returns it as it is. */
    public Runnable observe(String kind, Runnable task) {
        return engine.binder.observe(kind, task);
    }

    /** Like {@link #observe(String, Runnable)}, with the site to name if only library code is on the stack. */
    public Runnable observe(String kind, Runnable task, @Nullable StackTraceElement fallback) {
        return engine.binder.observe(kind, task, fallback);
    }

    /** The user's line that is calling. Null if there is none, and on a loop without listeners. */
    public @Nullable StackTraceElement callSite() {
        return engine.binder.callSite();
    }

    /** Whether the loop has listeners, so that it is worth finding a site to pass to {@code observe}. */
    public boolean isObserved() {
        return engine.binder.hasListeners();
    }

    /** Loop thread only. Like {@link Promise#withResolvers}, on this loop even where a thread drives several. */
    public <T extends @Nullable Object> Resolvers<T> withResolvers() {
        engine.checkThread("withResolvers");
        return new Resolvers<>(new Promise<T>(engine));
    }

    /** Queues a completion for the poll phase, even while the loop is closing. Returns false once it has ended. */
    public boolean deliver(Runnable completion) {
        return engine.deliver(required(completion, "deliver", "completion"));
    }

    /** Runs a cancellation: at once on the loop's thread, in the poll phase from another, not at all after the end. */
    public void runOrDeliver(Runnable cancellation) {
        engine.runOrDeliver(required(cancellation, "runOrDeliver", "cancellation"));
    }

    /** The exception that explains why a task has just been refused. */
    public RejectedExecutionException refusal() {
        return engine.refusal();
    }

    /** The time from which a scheduler's delay counts. On the loop's thread, a virtual clock may stall just before. */
    public long delayStartNanos() {
        return engine.inLoop() ? engine.clock.read(VirtualClock.Reading.DELAY_START) : engine.clock.nanoTime();
    }

    /** Loop thread only. Like {@code setTimeout}, but takes the callback as it is: unobserved and with no values. */
    public TimerHandle startTimer(Runnable callback, long delayMillis) {
        engine.checkThread("startTimer");
        return engine.timers.start(callback, delayMillis, false);
    }

    /** Loop thread only. Like {@link #startTimer(Runnable, long)}, for a delay that counts from {@code startNanos}. */
    public TimerHandle startTimer(Runnable callback, long delayMillis, long startNanos) {
        engine.checkThread("startTimer");
        return engine.timers.startBackdated(callback, delayMillis, startNanos);
    }

    /**
     * Keeps the loop alive for work that will report back. Unlike a plain keep-alive, closing waits for it.
     *
     * @throws RejectedExecutionException if the loop has ended
     */
    public KeepAlive beginWork(String description) {
        return engine.holds.acquire(description, Holds.Kind.WORK);
    }

    /**
     * Loop thread only. Runs blocking work on the offload executor, and then {@code onDone} in the poll phase. If the
     * loop is aborted first, {@code discard} gets the result instead, on any thread, so that it can be closed.
     */
    public <T extends @Nullable Object> void offload(
            String description,
            Callable<? extends T> work,
            Consumer<? super Settled<T>> onDone,
            Consumer<? super T> discard) {
        engine.checkThread("offload");
        engine.offloads.<T>start(description, engine.offloads.defaultExecutor(), work, onDone, discard);
    }

    /** Loop thread only. Whether the close notices have begun to run. */
    public boolean isClosing() {
        engine.checkThread("isClosing");
        return engine.lifecycle.isClosing();
    }

    /** Has the loop retain and tell {@code notice} until it is removed. Returns false if the loop has ended. */
    public boolean addCloseNotice(CloseNotice notice) {
        return engine.lifecycle.notices.add(required(notice, "addCloseNotice", "notice"));
    }

    /** Forgets the notice. */
    public void removeCloseNotice(CloseNotice notice) {
        engine.lifecycle.notices.remove(notice);
    }

    /** The exception for work that the end of the loop cuts short. */
    public LoopClosedException closedException() {
        return engine.lifecycle.closedException("this work could finish");
    }

    /** Treats the failure as if a callback had thrown it: at once on the loop's thread, otherwise in the poll phase. */
    public void reportUncaught(Throwable failure) {
        engine.errors.report(required(failure, "reportUncaught", "failure"));
    }

    /** Stops the loop after the current callback, whatever its handlers. {@code run} or the advance throws the cause. */
    public void abort(Throwable cause) {
        engine.lifecycle.abort(required(cause, "abort", "cause"));
    }

    /** When work from another thread is refused. Nothing is admitted after the loop has ended or been aborted. */
    public enum Admission {
        /** While the loop is closing, or its inbox is full. */
        LIMITED,
        /** While the loop is closing: for a submitter that could not cope with a full inbox. */
        UNLIMITED,
        /** Never: for cancellations, resumptions and completions. */
        ALWAYS
    }

    /** Hears of the end of a loop. */
    public interface CloseNotice {
        /** Closing has begun: wind down. Called on the loop's thread, but not if it runs dry or is aborted. */
        default void closing() {}

        /**
         * A closing loop, or one that is about to run dry, has nothing left to run: the last chance to end a wait in a
         * phase. Called once, on the loop's thread, in {@link Phase#MAIN}: newest first, each after the work of the last.
         */
        default void drained() {}

        /** No callback will run again: fail whoever is waiting. Called once, on any thread, outside any phase. */
        default void ended(LoopClosedException why) {}
    }

    /** A queued task that wants to know if it will never run. */
    public interface Droppable extends Runnable {
        /**
         * Closing has cancelled this task's timer, or the loop has ended without running it. Called on the loop's
         * thread. Returns whether all who were waiting on the task have been told; closing logs how many were not.
         */
        boolean dropped();

        /** The {@linkplain LoopPort#observe observed} task that this one will run, to name the line that created it. */
        default @Nullable Runnable wrapped() {
            return null;
        }

        /** Tells the task, if it wants to know, and returns its answer. */
        static boolean drop(Runnable task) {
            return task instanceof Droppable droppable && droppable.dropped();
        }
    }
}
