package io.phaseloop;

import io.phaseloop.internal.Failures;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Lends a thread to an engine: makes it the current loop, has it watched, and sees to its end. Loop thread only. */
final class LoopHost {
    final Engine engine;
    private final ThreadState threadState;
    private final Duration stallThreshold;

    /** A paused driven loop that this one hides while it lives. */
    private @Nullable LoopHost hidden;

    private boolean running;
    private boolean ended;

    LoopHost(LoopBuilder options, String name, Engine.Mode mode, Thread thread, ThreadState threadState) {
        this.engine = new Engine(options, name, mode, thread, threadState);
        this.threadState = threadState;
        this.stallThreshold = options.stallThreshold;
    }

    /** Any thread. The host of the calling thread's loop. */
    static @Nullable LoopHost current() {
        return ThreadState.get().host;
    }

    /** Any thread. The calling thread's loop, which {@code method} needs. */
    static Engine currentEngine(String method) {
        LoopHost host = current();
        if (host == null) {
            throw new IllegalStateException(method + "() needs a loop, but thread \""
                    + Thread.currentThread().getName()
                    + "\" is not running one. Call it inside PhaseLoop.run(), loop.execute() or loop.submit().");
        }
        return host.engine;
    }

    /** Any thread. */
    static void refuseNesting(String method) {
        LoopHost host = current();
        if (host != null && host.running) {
            throw new IllegalStateException(method + "() was called inside a callback of " + host.engine.loop
                    + ", which would block it. Schedule the work on that loop, or use PhaseLoop.start().");
        }
    }

    boolean isRunning() {
        return running;
    }

    boolean hasEnded() {
        return ended;
    }

    void becomeCurrent() {
        if (threadState.host != this) {
            leave();
            hidden = threadState.host;
            threadState.host = this;
        }
    }

    private void leave() {
        if (threadState.host == this) {
            threadState.host = hidden;
        }
        for (LoopHost above = threadState.host; above != null; above = above.hidden) {
            if (above.hidden == this) {
                above.hidden = hidden;
            }
        }
        hidden = null;
    }

    /** Runs {@code main}, if any, then the loop until it ends or pauses. Throws the cause if it is aborted. */
    void run(@Nullable Runnable main) {
        becomeCurrent();
        AsyncLocal.Snapshot callersValues = threadState.values;
        threadState.values = null;
        running = true;
        try {
            ended = runWatched(main);
        } catch (CallbackRunner.Halt halt) {
            ended = true;
        } catch (Throwable failure) {
            ended = true;
            if (!engine.lifecycle.abort(failure)) {
                engine.errors.uncaught(failure);
            }
        } finally {
            running = false;
            threadState.values = callersValues;
        }
        if (ended) {
            leave();
            engine.lifecycle.finish();
            Throwable cause = engine.lifecycle.abortCause();
            if (cause != null) {
                throw Failures.rethrow(cause);
            }
        }
    }

    private boolean runWatched(@Nullable Runnable main) {
        StallWatch watch = Watchdog.watch(engine, stallThreshold);
        try {
            engine.runner.checkpoint();
            if (main != null) {
                engine.runner.invoke(engine.binder.bind("main", main));
            }
            return engine.run();
        } finally {
            Watchdog.unwatch(watch);
        }
    }
}
