package io.phaseloop.internal.engine;

import io.phaseloop.AsyncLocal;
import io.phaseloop.LoopClosedException;
import io.phaseloop.PhaseLoop;
import io.phaseloop.internal.Failures;
import io.phaseloop.internal.MemoryReserve;
import io.phaseloop.internal.run.Binder;
import io.phaseloop.internal.run.CallbackRunner;
import io.phaseloop.internal.run.ErrorPolicy;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.thread.ThreadState;
import io.phaseloop.internal.watchdog.Inspection;
import io.phaseloop.internal.watchdog.Watchdog;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lends a thread to an engine: makes it the current loop, has it watched, and sees to its end. Loop thread only. */
public final class LoopHost {
    private final Engine engine;
    private final PhaseLoop loop;
    private final ThreadState threadState;
    private final LoopState state;
    private final CallbackRunner runner;
    private final Binder binder;
    private final ErrorPolicy errors;
    private boolean ended;

    public LoopHost(Engine engine, PhaseLoop loop) {
        this.engine = engine;
        this.loop = loop;
        this.threadState = engine.threadState;
        this.state = engine.state;
        this.runner = engine.runner;
        this.binder = engine.binder;
        this.errors = engine.errors;
    }

    public boolean hasEnded() {
        return ended;
    }

    public void becomeCurrent() {
        threadState.makeCurrent(loop);
    }

    /** The body of a started loop's thread. */
    public void runOnOwnThread() {
        threadState.install();
        MemoryReserve.surviveOnThisThread();
        try {
            run(null);
        } catch (LoopClosedException alreadyLogged) {
            // The grace period ran out, and whoever enforced it has said so.
        }
    }

    /** Runs {@code main}, if any, then the loop until it ends or pauses. Throws the cause if it is aborted. */
    public void run(@Nullable Runnable main) {
        becomeCurrent();
        AsyncLocal.Snapshot callersValues = threadState.values;
        threadState.values = null;
        threadState.setInCallback(true);
        try {
            ended = runWatched(main);
        } catch (CallbackRunner.Halt halt) {
            ended = true;
        } catch (Throwable failure) {
            ended = true;
            if (!state.abort(failure)) {
                errors.uncaught(failure);
            }
        } finally {
            threadState.setInCallback(false);
            threadState.values = callersValues;
        }
        if (ended) {
            threadState.remove(loop);
            engine.finish();
            Throwable cause = state.abortCause();
            if (cause != null) {
                throw Failures.rethrow(cause);
            }
        }
    }

    private boolean runWatched(@Nullable Runnable main) {
        List<Inspection> inspections = engine.newInspections();
        Watchdog.watch(inspections);
        try {
            runner.checkpoint();
            if (main != null) {
                runner.invoke(binder.bind("main", main));
            }
            return engine.run();
        } finally {
            Watchdog.unwatch(inspections);
        }
    }
}
