package io.phaseloop;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.function.CheckedConsumer;
import io.phaseloop.function.CheckedFunction;
import io.phaseloop.internal.TaskRing;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A single-threaded event loop that runs callbacks in exactly Node's order.
 *
 * <p>Think of a one-thread {@code ScheduledExecutorService} with several queues and a fixed order among them. One
 * iteration runs the pending, poll, check, close and timers {@linkplain Phase phases}, and after every callback the loop
 * drains its nextTick and microtask queues.
 *
 * <p>A method belongs to the loop's thread unless it says "any thread". Elsewhere, or after the loop has ended, it
 * throws {@link IllegalStateException}. The methods that are named after Node's carry {@link AsyncLocal} values to
 * their callbacks.
 */
public final class PhaseLoop implements AutoCloseable {
    final Engine engine;
    final LoopPort port;
    private final String name;
    private final PerPhase<PhaseScheduler> schedulers;

    // The runner's queues, at hand: in a chain, each callback waits for every load on the way to them.
    private final TaskRing ticks;
    private final TaskRing microtasks;

    PhaseLoop(Engine engine, String name) {
        this.engine = engine;
        this.ticks = engine.runner.ticks;
        this.microtasks = engine.runner.microtasks;
        this.port = new LoopPort(engine);
        this.name = name;
        this.schedulers = PerPhase.PHASES.map(phase -> new PhaseScheduler(engine, phase));
    }

    /**
     * Like {@code node main.js}: runs {@code main} in {@link Phase#MAIN}, then a new loop on this thread until nothing
     * keeps it alive. An uncaught exception or unhandled rejection aborts the loop and is thrown from here as it is, even
     * if checked. An interrupt aborts it with a {@link LoopClosedException}. Any thread that is not inside a callback.
     */
    public static void run(CheckedConsumer<? super PhaseLoop> main) {
        builder().run(main);
    }

    /**
     * Starts a loop on a thread of its own, which is not a daemon, until it is closed. Uncaught exceptions and unhandled
     * rejections go to that thread's uncaught-exception handler, and the loop carries on. Any thread.
     */
    public static PhaseLoop start() {
        return builder().start();
    }

    /** Begins a loop with options: a name, a clock, handlers, listeners. Any thread. */
    public static LoopBuilder builder() {
        return new LoopBuilder();
    }

    /**
     * The calling thread's loop.
     *
     * @throws IllegalStateException if it has none
     */
    public static PhaseLoop current() {
        return LoopHost.currentEngine("PhaseLoop.current").loop;
    }

    /** Runs the callback in {@link Phase#NEXT_TICK}: as soon as the current callback returns, before microtasks. */
    public void nextTick(Runnable callback) {
        ticks.add(accept("nextTick", callback));
    }

    /** Runs the callback in {@link Phase#MICROTASK}, in one queue with promise handlers. */
    public void queueMicrotask(Runnable callback) {
        microtasks.add(accept("queueMicrotask", callback));
    }

    /** Runs the callback in {@link Phase#TIMERS}, once the delay has passed. A delay below 1 ms becomes 1 ms. */
    public TimerHandle setTimeout(Runnable callback, long delayMillis) {
        return engine.timers.start(accept("setTimeout", callback), delayMillis, false);
    }

    /** Like {@link #setTimeout(Runnable, long)}. As in Node, a fraction of a millisecond is cut off. */
    public TimerHandle setTimeout(Runnable callback, Duration delay) {
        return setTimeout(callback, millis("setTimeout", delay));
    }

    /** Runs the callback in {@link Phase#TIMERS} each time the period has passed since its last run began. */
    public TimerHandle setInterval(Runnable callback, long periodMillis) {
        return engine.timers.start(accept("setInterval", callback), periodMillis, true);
    }

    /** Like {@link #setInterval(Runnable, long)}. As in Node, a fraction of a millisecond is cut off. */
    public TimerHandle setInterval(Runnable callback, Duration period) {
        return setInterval(callback, millis("setInterval", period));
    }

    /** Runs the callback in the next {@link Phase#CHECK} that begins. */
    public ImmediateHandle setImmediate(Runnable callback) {
        return engine.check.addWithHandle(accept("setImmediate", callback));
    }

    /** For authors of I/O resources: runs the callback in the next round of {@link Phase#PENDING}. */
    public void queuePendingCallback(Runnable callback) {
        engine.pending.queue.add(accept("queuePendingCallback", callback));
    }

    /** For authors of I/O resources: runs the callback in the next {@link Phase#CLOSE}, which goes newest first. */
    public void queueCloseCallback(Runnable callback) {
        engine.close.queue.add(accept("queueCloseCallback", callback));
    }

    /**
     * Runs the listener, in {@link Phase#MAIN}, each time the loop runs out of work. If it schedules more, the loop goes
     * on. Closing skips it.
     */
    public Registration onBeforeExit(Runnable listener) {
        return engine.beforeExit.add(accept("onBeforeExit", listener), false);
    }

    /** Like {@link #onBeforeExit}, for the next time only. */
    public Registration onceBeforeExit(Runnable listener) {
        return engine.beforeExit.add(accept("onceBeforeExit", listener), true);
    }

    /** A promise that is fulfilled in {@link Phase#TIMERS} after the delay: {@code setTimeout} of {@code timers/promises}. */
    public Promise<@Nullable Void> sleep(long delayMillis) {
        engine.checkThread("sleep");
        return TimerPromises.of(engine, done -> setTimeout(done, delayMillis));
    }

    /** Like {@link #sleep(long)}. */
    public Promise<@Nullable Void> sleep(Duration delay) {
        return sleep(millis("sleep", delay));
    }

    /** Like {@link #sleep(long)}, but an abort cancels the timer and rejects with an {@link AbortException}. */
    public Promise<@Nullable Void> sleep(long delayMillis, AbortSignal signal) {
        engine.checkThread("sleep");
        return TimerPromises.of(engine, done -> setTimeout(done, delayMillis), required(signal, "sleep", "signal"));
    }

    /** Like {@link #sleep(long, AbortSignal)}. */
    public Promise<@Nullable Void> sleep(Duration delay, AbortSignal signal) {
        return sleep(millis("sleep", delay), signal);
    }

    /** A promise that is fulfilled in the next {@link Phase#CHECK}: {@code setImmediate} of {@code timers/promises}. */
    public Promise<@Nullable Void> immediate() {
        engine.checkThread("immediate");
        return TimerPromises.of(engine, this::setImmediate);
    }

    /** Like {@link #immediate()}, but an abort cancels it and rejects with an {@link AbortException}. */
    public Promise<@Nullable Void> immediate(AbortSignal signal) {
        engine.checkThread("immediate");
        return TimerPromises.of(engine, this::setImmediate, required(signal, "immediate", "signal"));
    }

    /**
     * Runs blocking work on the {@linkplain LoopBuilder#offloadExecutor offload executor}. The promise is settled in
     * {@link Phase#POLL}, and keeps the loop alive until then.
     */
    public <T extends @Nullable Object> Promise<T> offload(Callable<? extends T> work) {
        return offload(work, engine.offloads.defaultExecutor());
    }

    /** Like {@link #offload(Callable)}, on the given executor. If that refuses the work, the promise is rejected. */
    public <T extends @Nullable Object> Promise<T> offload(Callable<? extends T> work, Executor executor) {
        engine.checkThread("offload");
        return Bridges.offload(engine, required(work, "offload", "work"), required(executor, "offload", "executor"));
    }

    /**
     * Like {@link #offload(Callable)}, but an abort interrupts the work, or skips it if it has not begun, and rejects with
     * an {@link AbortException}.
     */
    public <T extends @Nullable Object> Promise<T> offload(Callable<? extends T> work, AbortSignal signal) {
        return offload(work, engine.offloads.defaultExecutor(), signal);
    }

    /** Like {@link #offload(Callable, AbortSignal)}, on the given executor. */
    public <T extends @Nullable Object> Promise<T> offload(
            Callable<? extends T> work, Executor executor, AbortSignal signal) {
        engine.checkThread("offload");
        return Bridges.offload(
                engine,
                required(work, "offload", "work"),
                required(executor, "offload", "executor"),
                required(signal, "offload", "signal"));
    }

    /**
     * Makes the channel non-blocking and, in each {@link Phase#POLL} in which it is ready for any of the
     * {@link SelectionKey} operations, calls {@code onReady} with those. The loop closes the channel if it is still
     * watched at the end.
     */
    public ChannelWatch watch(SelectableChannel channel, int interestOps, IntConsumer onReady) throws IOException {
        return watch(required(channel, "watch", "channel").toString(), channel, interestOps, onReady);
    }

    /** Like {@link #watch(SelectableChannel, int, IntConsumer)}, with a description for diagnostics. */
    public ChannelWatch watch(String description, SelectableChannel channel, int interestOps, IntConsumer onReady)
            throws IOException {
        engine.checkThread("watch");
        required(description, "watch", "description");
        required(onReady, "watch", "callback");
        SelectionKey key = engine.channels.register(required(channel, "watch", "channel"), interestOps);
        return new ChannelWatch(engine, key, description, onReady);
    }

    /** The phase of the current callback. */
    public Phase phase() {
        engine.checkThread("phase");
        return engine.runner.phase();
    }

    /** What keeps the loop alive now: ref'd timers, immediates, channels, keep-alives and background work. */
    public List<ActiveResource> activeResources() {
        engine.checkThread("activeResources");
        return engine.activeResources();
    }

    /**
     * Runs the task in {@link Phase#POLL}. Any thread.
     *
     * @throws RejectedExecutionException if the loop has ended or, from another thread, is closing or has a full inbox
     */
    public void execute(Runnable task) {
        schedulers.poll().execute(task);
    }

    /**
     * Calls {@code task} in {@link Phase#POLL}, and gives the outcome of its promise. Any thread. The future is completed
     * on the loop's thread, fails if the loop ends first, and throws rather than let that thread wait for it. Cancelling
     * it before the task has begun skips the task.
     *
     * @throws RejectedExecutionException as {@link #execute} does
     */
    public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<Promise<T>> task) {
        required(task, "submit", "task");
        return Bridges.submit(engine, future -> task.call());
    }

    /** Like {@link #submit(Callable)}, with a signal that is aborted if the future is cancelled. Any thread. */
    public <T extends @Nullable Object> CompletableFuture<T> submit(CheckedFunction<AbortSignal, Promise<T>> task) {
        required(task, "submit", "task");
        return Bridges.submit(engine, future -> task.apply(Bridges.abortedWith(engine, future)));
    }

    /** The scheduler of each phase. Any thread. */
    public PerPhase<PhaseScheduler> schedulers() {
        return schedulers;
    }

    /**
     * Keeps the loop from running dry while work is elsewhere. Any thread.
     *
     * @throws RejectedExecutionException if the loop has ended or, from another thread, is closing
     */
    public KeepAlive keepAlive() {
        return keepAlive("keep-alive");
    }

    /** Like {@link #keepAlive()}, with a description for {@link #activeResources()}. Any thread. */
    public KeepAlive keepAlive(String description) {
        return engine.holds.acquire(required(description, "keepAlive", "description"), Holds.Kind.KEEP_ALIVE);
    }

    /** Whether the caller is on the loop's thread, and the loop has not ended. Any thread. */
    public boolean inLoop() {
        return engine.inLoop();
    }

    /** The loop's name. Any thread. */
    public String name() {
        return name;
    }

    /** The loop's clock. Any thread. */
    public LoopClock clock() {
        return engine.clock;
    }

    /** The loop's live figures. Any thread. */
    public LoopMetrics metrics() {
        return engine.metrics;
    }

    /**
     * Starts closing, and returns at once. Any thread, any number of times.
     *
     * <p>The loop refuses new work from other threads, tells its resources to close, and cancels intervals and timers
     * that have a delay. It then ignores keep-alives and runs until nothing is left, or aborts after its
     * {@linkplain LoopBuilder#closeGracePeriod grace period}.
     */
    public void shutdown() {
        engine.lifecycle.shutdown();
    }

    /** Whether the loop is closing or has ended. Any thread. */
    public boolean isShutdown() {
        return !engine.inbox.isOpen();
    }

    /** Completes when the loop has ended, exceptionally with the cause if it was aborted. Any thread. */
    public CompletionStage<Void> terminated() {
        return engine.lifecycle.terminated();
    }

    /**
     * {@linkplain #shutdown() Shuts down} and, except on the loop's own thread, waits for the end. After the grace period
     * it returns even if a callback is blocked. Any thread, any number of times.
     */
    @Override
    public void close() {
        shutdown();
        if (Thread.currentThread() != engine.thread) {
            engine.lifecycle.awaitEnd();
        }
    }

    @Override
    public String toString() {
        return "loop \"" + name + "\"";
    }

    private Runnable accept(String method, Runnable callback) {
        engine.checkThread(method);
        return engine.binder.bind(method, required(callback, method, "callback"));
    }

    /** A positive delay stays positive, so that closing treats it as one. */
    static long millis(String method, Duration delay) {
        required(delay, method, "duration");
        return delay.isNegative() || delay.isZero() ? 0 : Math.max(1, TimeUnit.MILLISECONDS.convert(delay));
    }
}
