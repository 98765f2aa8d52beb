package io.phaseloop;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.function.CheckedConsumer;
import io.phaseloop.function.CheckedFunction;
import io.phaseloop.internal.TaskRing;
import io.phaseloop.internal.bridge.Calls;
import io.phaseloop.internal.bridge.Offloads;
import io.phaseloop.internal.closing.Closing;
import io.phaseloop.internal.closing.Ending;
import io.phaseloop.internal.engine.Engine;
import io.phaseloop.internal.engine.Ports;
import io.phaseloop.internal.phase.BeforeExit;
import io.phaseloop.internal.phase.Channels;
import io.phaseloop.internal.phase.Immediates;
import io.phaseloop.internal.phase.Inventory;
import io.phaseloop.internal.phase.Queues;
import io.phaseloop.internal.run.Binder;
import io.phaseloop.internal.run.CallbackRunner;
import io.phaseloop.internal.run.Holds;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.thread.LoopThread;
import io.phaseloop.internal.thread.ThreadState;
import io.phaseloop.internal.timer.TimerKind;
import io.phaseloop.internal.timer.Timers;
import io.phaseloop.spi.Admission;
import io.phaseloop.spi.LoopPort;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;
import kotlin.internal.LowPriorityInOverloadResolution;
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
    private static final String OFFLOADED = "offloaded work";

    final Realm realm;
    final Closing closing;
    private final LoopThread thread;
    private final LoopState state;
    private final LoopClock clock;
    private final LoopMetrics metrics;
    private final CallbackRunner runner;
    private final Binder binder;
    private final Timers timers;
    private final Queues queues;
    private final BeforeExit beforeExit;
    private final Channels channels;
    private final Holds holds;
    private final Inventory inventory;
    private final Offloads offloads;
    private final Ending ending;
    private final Calls calls;
    private final Ports ports;
    private final PerPhase<PhaseScheduler> schedulers;

    // At hand: in a chain, each callback waits for every load on the way to these.
    private final TaskRing ticks;
    private final TaskRing microtasks;
    private final Immediates check;

    PhaseLoop(Engine engine) {
        this.thread = engine.thread;
        this.state = engine.state;
        this.clock = engine.options.clock();
        this.metrics = engine.metrics;
        this.runner = engine.runner;
        this.binder = engine.binder;
        this.timers = engine.timers;
        this.queues = engine.queues;
        this.beforeExit = engine.beforeExit;
        this.channels = engine.channels;
        this.holds = engine.holds;
        this.inventory = engine.inventory;
        this.offloads = engine.offloads;
        this.closing = engine.closing;
        this.ending = engine.ending;
        this.ticks = runner.ticks;
        this.microtasks = runner.microtasks;
        this.check = queues.check();
        this.realm = new Realm(this, engine);
        this.calls = engine.newCalls(realm);
        this.ports = engine.newPorts(realm, calls, realm.bridges);
        this.schedulers = PerPhase.PHASES.map(phase -> new PhaseScheduler(this, ports, phase));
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
        return ThreadState.currentLoop("PhaseLoop.current");
    }

    /** The calling thread's loop, if it has one. */
    public static Optional<PhaseLoop> findCurrent() {
        return Optional.ofNullable(ThreadState.currentLoop());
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
        return timers.start(accept("setTimeout", callback), delayMillis, TimerKind.TIMEOUT);
    }

    /** Like {@link #setTimeout(Runnable, long)}. As in Node, a fraction of a millisecond is cut off. */
    public TimerHandle setTimeout(Runnable callback, Duration delay) {
        return setTimeout(callback, millis("setTimeout", delay));
    }

    /** Runs the callback in {@link Phase#TIMERS} each time the period has passed since its last run began. */
    public TimerHandle setInterval(Runnable callback, long periodMillis) {
        return timers.start(accept("setInterval", callback), periodMillis, TimerKind.INTERVAL);
    }

    /** Like {@link #setInterval(Runnable, long)}. As in Node, a fraction of a millisecond is cut off. */
    public TimerHandle setInterval(Runnable callback, Duration period) {
        return setInterval(callback, millis("setInterval", period));
    }

    /** Runs the callback in the next {@link Phase#CHECK} that begins. */
    public ImmediateHandle setImmediate(Runnable callback) {
        return check.addWithHandle(accept("setImmediate", callback));
    }

    /** For authors of I/O resources: runs the callback in the next round of {@link Phase#PENDING}. */
    public void queuePendingCallback(Runnable callback) {
        queues.pending().add(accept("queuePendingCallback", callback));
    }

    /** For authors of I/O resources: runs the callback in the next {@link Phase#CLOSE}, which goes newest first. */
    public void queueCloseCallback(Runnable callback) {
        queues.close().add(accept("queueCloseCallback", callback));
    }

    /**
     * Runs the listener, in {@link Phase#MAIN}, each time the loop runs out of work. If it schedules more, the loop goes
     * on. It sees no {@link AsyncLocal} values, and closing skips it.
     */
    public Registration onBeforeExit(Runnable listener) {
        return beforeExit.add(acceptListener("onBeforeExit", listener), false);
    }

    /** Like {@link #onBeforeExit}, for the next time only. */
    public Registration onceBeforeExit(Runnable listener) {
        return beforeExit.add(acceptListener("onceBeforeExit", listener), true);
    }

    /** Like {@link Promise#withResolvers}, on this loop even where a thread drives several. */
    public <T extends @Nullable Object> Resolvers<T> withResolvers() {
        thread.check("withResolvers");
        return new Resolvers<>(new Promise<T>(realm));
    }

    /**
     * A promise that is fulfilled in {@link Phase#TIMERS} after the delay: {@code setTimeout} of {@code timers/promises}.
     * If closing cancels the timer, it is rejected with a {@link LoopClosedException}. One begun after that never settles.
     */
    public Promise<@Nullable Void> sleep(long delayMillis) {
        thread.check("sleep");
        return TimerPromises.sleep(realm, delayMillis);
    }

    /** Like {@link #sleep(long)}. */
    public Promise<@Nullable Void> sleep(Duration delay) {
        return sleep(millis("sleep", delay));
    }

    /** Like {@link #sleep(long)}, but an abort cancels the timer and rejects with an {@link AbortException}. */
    public Promise<@Nullable Void> sleep(long delayMillis, AbortSignal signal) {
        thread.check("sleep");
        return TimerPromises.sleep(realm, delayMillis, required(signal, "sleep", "signal"));
    }

    /** Like {@link #sleep(long, AbortSignal)}. */
    public Promise<@Nullable Void> sleep(Duration delay, AbortSignal signal) {
        return sleep(millis("sleep", delay), signal);
    }

    /** A promise that is fulfilled in the next {@link Phase#CHECK}: {@code setImmediate} of {@code timers/promises}. */
    public Promise<@Nullable Void> immediate() {
        thread.check("immediate");
        return TimerPromises.immediate(realm);
    }

    /** Like {@link #immediate()}, but an abort cancels it and rejects with an {@link AbortException}. */
    public Promise<@Nullable Void> immediate(AbortSignal signal) {
        thread.check("immediate");
        return TimerPromises.immediate(realm, required(signal, "immediate", "signal"));
    }

    /**
     * Runs blocking work on the {@linkplain LoopBuilder#offloadExecutor offload executor}. The promise is settled in
     * {@link Phase#POLL}, and keeps the loop alive until then.
     */
    public <T extends @Nullable Object> Promise<T> offload(Callable<? extends T> work) {
        return offload(work, offloads.usersExecutor());
    }

    /** Like {@link #offload(Callable)}, on the given executor. If that refuses the work, the promise is rejected. */
    public <T extends @Nullable Object> Promise<T> offload(Callable<? extends T> work, Executor executor) {
        thread.check("offload");
        Resolvers<T> resolvers = this.<T>withResolvers();
        offloads.<T>start(
                OFFLOADED,
                required(executor, "offload", "executor"),
                required(work, "offload", "work"),
                resolvers::settle);
        return resolvers.promise();
    }

    /**
     * Like {@link #offload(Callable)}, but an abort interrupts the work, or skips it if it has not begun, and rejects with
     * an {@link AbortException}.
     */
    public <T extends @Nullable Object> Promise<T> offload(Callable<? extends T> work, AbortSignal signal) {
        return offload(work, offloads.usersExecutor(), signal);
    }

    /** Like {@link #offload(Callable, AbortSignal)}, on the given executor. */
    public <T extends @Nullable Object> Promise<T> offload(
            Callable<? extends T> work, Executor executor, AbortSignal signal) {
        thread.check("offload");
        required(work, "offload", "work");
        required(executor, "offload", "executor");
        return required(signal, "offload", "signal")
                .<T>guard(realm, resolvers -> offloads.<T>start(OFFLOADED, executor, work, resolvers::settle)::close);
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
        thread.check("watch");
        required(description, "watch", "description");
        required(onReady, "watch", "callback");
        return channels.watch(description, required(channel, "watch", "channel"), interestOps, onReady);
    }

    /** The phase of the current callback. */
    public Phase phase() {
        thread.check("phase");
        return runner.phase();
    }

    /** What keeps the loop alive now: ref'd timers, immediates, channels, keep-alives and background work. */
    public List<ActiveResource> activeResources() {
        thread.check("activeResources");
        return inventory.activeResources();
    }

    /**
     * Runs the task in {@link Phase#POLL}. Any thread.
     *
     * @throws RejectedExecutionException if the loop has ended or, from another thread, is closing or has a full inbox
     */
    public void execute(Runnable task) {
        if (!thread.offer(binder.carry("execute", required(task, "execute", "task")), Admission.CALL)) {
            throw thread.refusal();
        }
    }

    /**
     * Calls {@code task} in {@link Phase#POLL}, and gives the outcome of its promise. Any thread. The task sees the caller's {@link AsyncLocal} values. The future is completed
     * on the loop's thread, fails if the loop ends first, and throws rather than let that thread wait for it. Cancelling
     * it before the task has begun skips the task.
     *
     * @throws RejectedExecutionException as {@link #execute} does
     */
    public <T extends @Nullable Object> CompletableFuture<T> submit(Callable<Promise<T>> task) {
        return calls.<T>submit(required(task, "submit", "task"));
    }

    /** Like {@link #submit(Callable)}, with a signal that is aborted if the future is cancelled or the loop closes first. Any thread. */
    @LowPriorityInOverloadResolution
    public <T extends @Nullable Object> CompletableFuture<T> submit(CheckedFunction<AbortSignal, Promise<T>> task) {
        return calls.<T>submit(required(task, "submit", "task"));
    }

    /** Like {@link #submit(Callable)}, for a task that returns a plain value. Any thread. */
    public <T extends @Nullable Object> CompletableFuture<T> call(Callable<? extends T> task) {
        required(task, "call", "task");
        return calls.<T>submit(() -> Promise.<T>fulfilled(realm, task.call()));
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
        return holds.acquire(required(description, "keepAlive", "description"), Holds.Kind.KEEP_ALIVE);
    }

    /** Whether the caller is on the loop's thread, and the loop has not ended. Any thread. */
    public boolean inLoop() {
        return thread.inLoop();
    }

    /** The loop's name. Any thread. */
    public String name() {
        return state.name();
    }

    /** The loop's clock. Any thread. */
    public LoopClock clock() {
        return clock;
    }

    /** The loop's live figures. Any thread. */
    public LoopMetrics metrics() {
        return metrics;
    }

    /**
     * Starts closing, and returns at once. Any thread, any number of times.
     *
     * <p>The loop refuses new calls from other threads and stops listening, and otherwise runs as usual until it has
     * finished the calls, callbacks and scheduler delays that it had accepted. Then, or at four fifths of its
     * {@linkplain LoopBuilder#closeGracePeriod grace period}, comes the cut: timers are cancelled and waits fail with a
     * {@link LoopClosedException}. It ends once offloaded work is back, or is aborted when the grace period is over.
     */
    public void shutdown() {
        closing.shutdown();
    }

    /**
     * Like {@link #shutdown()}, but goes straight to the cut, and interrupts offloaded work rather than wait for it.
     * Accepted tasks still run, and file writes still finish. Any thread, any number of times.
     */
    public void shutdownNow() {
        closing.shutdownNow();
    }

    /** Whether the loop is closing or has ended. Any thread. */
    public boolean isShutdown() {
        return state.isShutdown();
    }

    /** Whether the loop has ended. Any thread. */
    public boolean isTerminated() {
        return ending.isTerminated();
    }

    /** Completes when the loop has ended, exceptionally with the cause if it was aborted. Any thread. */
    public CompletionStage<Void> terminated() {
        return ending.terminated();
    }

    /**
     * {@linkplain #shutdown() Shuts down} and, except on the loop's own thread, waits for the end. After the grace period
     * it returns even if a callback is blocked. Any thread, any number of times.
     */
    @Override
    public void close() {
        shutdown();
        if (Thread.currentThread() != thread.thread()) {
            ending.await();
        }
    }

    /**
     * The seam for extensions, which applications do not need. Prefer the {@code of} method of the port that you want.
     * Any thread.
     */
    public <P extends LoopPort> P port(Class<P> audience) {
        return audience.cast(ports);
    }

    @Override
    public String toString() {
        return state.toString();
    }

    private Runnable accept(String method, Runnable callback) {
        thread.check(method);
        return binder.bind(method, required(callback, method, "callback"));
    }

    /** As in Node, a listener does not keep the context in which it was added. */
    private Runnable acceptListener(String method, Runnable listener) {
        thread.check(method);
        return binder.observe(method, required(listener, method, "listener"), null);
    }

    /** A positive delay stays positive, so that closing treats it as one. */
    static long millis(String method, Duration delay) {
        required(delay, method, "duration");
        return delay.isNegative() || delay.isZero() ? 0 : Math.max(1, TimeUnit.MILLISECONDS.convert(delay));
    }
}
