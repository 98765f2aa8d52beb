package io.phaseloop;

import static io.phaseloop.internal.Checks.notNegative;
import static io.phaseloop.internal.Checks.positive;
import static io.phaseloop.internal.Checks.required;

import io.phaseloop.function.CheckedConsumer;
import io.phaseloop.internal.Failures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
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
    LoopClock clock = LoopClock.system();
    final List<LoopListener> listeners = new ArrayList<>();
    Duration closeGracePeriod = Duration.ofSeconds(5);
    Duration stallThreshold = Duration.ofSeconds(2);
    Duration realTimeLimit = Duration.ofSeconds(10);
    Duration spin = Duration.ZERO;
    long inboxLimit = Math.min(Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_INBOX_TASK, Integer.MAX_VALUE);

    @Nullable
    Executor offloadExecutor;

    @Nullable
    Consumer<? super Throwable> onUncaughtException;

    @Nullable
    BiConsumer<? super Throwable, ? super Promise<?>> onUnhandledRejection;

    @Nullable
    Consumer<? super Promise<?>> onRejectionHandled;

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
     * {@link OutOfMemoryError} always aborts.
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

    /** How long closing may take before the loop is aborted. The default is 5 s. */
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

    /** Where offloaded and file work runs. The default is a bounded pool of daemon threads that all loops share. */
    public LoopBuilder offloadExecutor(Executor executor) {
        this.offloadExecutor = required(executor, "offloadExecutor", "executor");
        return this;
    }

    /**
     * How long a virtual loop waits in real time for offloaded work, or in {@link LoopDriver#await}, before it aborts
     * and names what it was waiting for. The default is 10 s.
     */
    public LoopBuilder realTimeLimit(Duration limit) {
        this.realTimeLimit = positive(limit, "realTimeLimit");
        return this;
    }

    /** Like {@link PhaseLoop#run}, with these options. */
    public void run(CheckedConsumer<? super PhaseLoop> main) {
        required(main, "run", "main function");
        LoopHost host = hostOnThisThread("run", Engine.Mode.RUN);
        host.run(() -> {
            try {
                main.accept(host.engine.loop);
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
        return new LoopThread(this, nextName()).begin();
    }

    /** Makes a loop on virtual time that this thread advances. With no clock set, it gets a new virtual one. */
    public LoopDriver driver() {
        LoopClock chosen = clock;
        clock = chosen instanceof VirtualClock ? chosen : new VirtualClock();
        try {
            return new LoopDriver(hostOnThisThread("driver", Engine.Mode.DRIVEN));
        } finally {
            clock = chosen;
        }
    }

    private LoopHost hostOnThisThread(String method, Engine.Mode mode) {
        LoopHost.refuseNesting(method);
        return new LoopHost(this, nextName(), mode, Thread.currentThread(), ThreadState.get());
    }

    private String nextName() {
        return name != null ? name : "phaseloop-" + unnamedLoops.incrementAndGet();
    }

    private static final class LoopThread extends Thread {
        private final ThreadState state = new ThreadState();
        private final LoopHost host;

        LoopThread(LoopBuilder options, String name) {
            super(name);
            setDaemon(false);
            this.host = new LoopHost(options, name, Engine.Mode.STARTED, this, state);
        }

        PhaseLoop begin() {
            start();
            return host.engine.loop;
        }

        @Override
        public void run() {
            state.install();
            try {
                host.run(null);
            } catch (LoopClosedException alreadyLogged) {
                // The grace period ran out, and whoever enforced it has said so.
            }
        }
    }
}
