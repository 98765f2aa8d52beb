package io.phaseloop;

import static io.phaseloop.internal.Checks.notNegative;
import static io.phaseloop.internal.Checks.positive;
import static io.phaseloop.internal.Checks.required;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.phaseloop.function.CheckedConsumer;
import io.phaseloop.internal.Failures;
import io.phaseloop.internal.engine.Engine;
import io.phaseloop.internal.engine.LoopHost;
import io.phaseloop.internal.engine.LoopOptions;
import io.phaseloop.internal.run.Handlers;
import io.phaseloop.internal.thread.Mode;
import io.phaseloop.internal.thread.ThreadState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The options of a loop, from {@link PhaseLoop#builder()}. It may make any number of loops, on one thread at a time.
 * Handlers run on the loop's thread, in the phase of the callback that failed.
 */
public final class LoopBuilder {
    /** A waiting task and what it captures seldom take half of this, so a full inbox leaves most of the heap free. */
    private static final long HEAP_BYTES_PER_INBOX_TASK = 512;

    private static final AtomicLong unnamedLoops = new AtomicLong();

    private @Nullable String name;
    private @Nullable LoopClock clock;
    private final List<LoopListener> listeners = new ArrayList<>();
    private Duration closeGracePeriod = Duration.ofSeconds(5);
    private Duration stallThreshold = Duration.ofSeconds(2);
    private Duration realTimeLimit = Duration.ofSeconds(10);
    private Duration spin = Duration.ZERO;
    private long inboxLimit = Math.min(Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_INBOX_TASK, Integer.MAX_VALUE);
    private @Nullable Executor offloadExecutor;
    private @Nullable ThreadFactory threadFactory;
    private @Nullable ContextCarrier carrier;
    private @Nullable Consumer<? super Throwable> onUncaughtException;
    private @Nullable BiConsumer<? super Throwable, ? super Promise<?>> onUnhandledRejection;
    private @Nullable Consumer<? super Promise<?>> onRejectionHandled;

    LoopBuilder() {}

    /** Names the loop in messages, and the thread that {@link #start()} makes. */
    public LoopBuilder name(String name) {
        this.name = required(name, "name", "name");
        return this;
    }

    /** Sets the clock. The default is real time. */
    public LoopBuilder clock(LoopClock clock) {
        this.clock = required(clock, "clock", "clock");
        return this;
    }

    /**
     * Handles what a callback throws, after which the loop carries on. If the handler throws, the default applies to
     * that: {@link #run} aborts, and a started loop tells its thread's uncaught-exception handler. An
     * {@link OutOfMemoryError} aborts whatever the handler, unless a user's code on a started loop has thrown it.
     */
    public LoopBuilder onUncaughtException(Consumer<? super Throwable> handler) {
        this.onUncaughtException = required(handler, "onUncaughtException", "handler");
        return this;
    }

    /**
     * Handles a promise that is rejected and still has no handler when the drain ends. By default its reason counts as
     * an uncaught exception.
     */
    public LoopBuilder onUnhandledRejection(BiConsumer<? super Throwable, ? super Promise<?>> handler) {
        this.onUnhandledRejection = required(handler, "onUnhandledRejection", "handler");
        return this;
    }

    /** Hears, at the end of the drain, of a promise that got a handler after it was reported as unhandled. */
    public LoopBuilder onRejectionHandled(Consumer<? super Promise<?>> handler) {
        this.onRejectionHandled = required(handler, "onRejectionHandled", "handler");
        return this;
    }

    /** Adds a listener. */
    public LoopBuilder listener(LoopListener listener) {
        listeners.add(required(listener, "listener", "listener"));
        return this;
    }

    /** Adds a carrier of thread-local state. Those that are added later are entered later. */
    public LoopBuilder contextCarrier(ContextCarrier carrier) {
        required(carrier, "contextCarrier", "carrier");
        this.carrier = this.carrier == null ? carrier : both(this.carrier, carrier);
        return this;
    }

    /**
     * Makes the thread of {@link #start()}. One with an empty name gets the loop's. The default has the loop's name and is
     * not a daemon.
     */
    public LoopBuilder threadFactory(ThreadFactory factory) {
        this.threadFactory = required(factory, "threadFactory", "factory");
        return this;
    }

    /**
     * How long closing may take before the loop is aborted. Four fifths of it are for finishing what was accepted. The
     * default is 5 s.
     */
    public LoopBuilder closeGracePeriod(Duration period) {
        this.closeGracePeriod = positive(period, "closeGracePeriod");
        return this;
    }

    /** How long the loop may stay away from its poll phase before the watchdog logs a warning. The default is 2 s. */
    public LoopBuilder stallThreshold(Duration threshold) {
        this.stallThreshold = positive(threshold, "stallThreshold");
        return this;
    }

    /**
     * How many tasks from other threads may wait before more are refused. The default is one for each 512 bytes of the
     * maximum heap.
     */
    public LoopBuilder inboxLimit(int tasks) {
        if (tasks < 1) {
            throw new IllegalArgumentException("inboxLimit() was given " + tasks + ". Pass at least 1.");
        }
        this.inboxLimit = tasks;
        return this;
    }

    /**
     * Makes an idle loop spin this long before it sleeps, which trades a core for a faster answer to other threads. The
     * default is not to spin.
     */
    public LoopBuilder spinBeforeParking(Duration duration) {
        this.spin = notNegative(duration, "spinBeforeParking");
        return this;
    }

    /**
     * Where offloaded work, file work and name lookups run. By default offloaded work has a bounded pool of daemon
     * threads that all loops share, and the other two each have a pool of the loop's own.
     */
    public LoopBuilder offloadExecutor(Executor executor) {
        this.offloadExecutor = required(executor, "offloadExecutor", "executor");
        return this;
    }

    /**
     * How long a virtual loop waits in real time before it aborts and names what it was waiting for: for each piece of
     * offloaded work, and in all for other threads and sockets during one run or advance. The default is 10 s.
     */
    public LoopBuilder realTimeLimit(Duration limit) {
        this.realTimeLimit = positive(limit, "realTimeLimit");
        return this;
    }

    /** Like {@link PhaseLoop#run}, with these options. */
    public void run(CheckedConsumer<? super PhaseLoop> main) {
        required(main, "run", "main function");
        ThreadState.refuseNesting("run");
        Engine engine = engineOnThisThread(Mode.RUN, requireNonNullElse(clock, LoopClock.system()));
        PhaseLoop loop = new PhaseLoop(engine);
        new LoopHost(engine, loop).run(() -> {
            try {
                main.accept(loop);
            } catch (Exception e) {
                throw Failures.rethrow(e);
            }
        });
    }

    /**
     * Like {@link PhaseLoop#start()}, with these options.
     *
     * @throws IllegalStateException if the clock is virtual
     */
    public PhaseLoop start() {
        if (clock instanceof VirtualClock) {
            throw new IllegalStateException(
                    "start() cannot run on a virtual clock, because nothing would drive it. Use run() or driver().");
        }
        LoopOptions options = options(Mode.STARTED, LoopClock.system());
        CompletableFuture<LoopHost> host = new CompletableFuture<>();
        Thread thread = newThread(options.name(), () -> host.join().runOnOwnThread());
        Engine engine = new Engine(options, thread, new ThreadState());
        PhaseLoop loop = new PhaseLoop(engine);
        host.complete(new LoopHost(engine, loop));
        thread.start();
        return loop;
    }

    /**
     * Makes a loop on virtual time that this thread advances. With no clock set, it gets a new virtual one.
     *
     * @throws IllegalStateException if the clock is the real one
     */
    public LoopDriver driver() {
        ThreadState.refuseNesting("driver");
        if (!(requireNonNullElseGet(clock, VirtualClock::new) instanceof VirtualClock virtual)) {
            throw new IllegalStateException("driver() cannot advance the real clock that this builder was given."
                    + " Pass no clock or a VirtualClock, which may be followingRealTime(), or use run() or start().");
        }
        Engine engine = engineOnThisThread(Mode.DRIVEN, virtual);
        PhaseLoop loop = new PhaseLoop(engine);
        return new LoopDriver(new LoopHost(engine, loop), loop, engine, virtual);
    }

    private Engine engineOnThisThread(Mode mode, LoopClock chosen) {
        return new Engine(options(mode, chosen), Thread.currentThread(), ThreadState.get());
    }

    LoopOptions options(Mode mode, LoopClock chosen) {
        return new LoopOptions(
                name != null ? name : "phaseloop-" + unnamedLoops.incrementAndGet(),
                mode,
                chosen,
                chosen.time(),
                new Handlers(onUncaughtException, onUnhandledRejection, onRejectionHandled),
                List.copyOf(listeners),
                carrier,
                offloadExecutor,
                inboxLimit,
                closeGracePeriod,
                stallThreshold,
                realTimeLimit,
                spin);
    }

    private Thread newThread(String loopName, Runnable body) {
        if (threadFactory != null) {
            Thread made =
                    requireNonNull(threadFactory.newThread(body), "The thread factory made no thread for " + loopName);
            if (made.getName().isEmpty()) {
                made.setName(loopName);
            }
            return made;
        }
        Thread thread = new Thread(body, loopName);
        thread.setDaemon(false);
        return thread;
    }

    private static ContextCarrier both(ContextCarrier outer, ContextCarrier inner) {
        return () -> {
            ContextCarrier.Captured first = outer.capture();
            ContextCarrier.Captured second = inner.capture();
            return () -> {
                Registration entered = first.enter();
                Registration nested = second.enter();
                return () -> {
                    try (entered) {
                        nested.close();
                    }
                };
            };
        };
    }
}
