package io.phaseloop;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.LoopPort.Admission;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/** Runs each task as one callback in one phase of one loop, in order of submission. Any thread may use it. */
public final class PhaseScheduler implements Executor {
    private final Engine engine;
    private final Phase phase;
    private final Lane lane;

    PhaseScheduler(Engine engine, Phase phase) {
        this.engine = engine;
        this.phase = phase;
        this.lane = new Lane(engine, phase);
    }

    /**
     * On the loop's thread this is the Node call: {@code nextTick}, {@code queueMicrotask}, {@code setTimeout(0)},
     * {@code setImmediate}, or a completion for the next poll phase. From another thread, that call is made in the poll
     * phase. The task sees no {@link AsyncLocal} values.
     *
     * @throws RejectedExecutionException if the loop has ended or, from another thread, is closing or has a full inbox
     */
    @Override
    public void execute(Runnable task) {
        if (!lane.offer(engine.binder.observe("execute", required(task, "execute", "task")), Admission.LIMITED)) {
            throw engine.refusal();
        }
    }

    /** The phase in which tasks run. */
    public Phase phase() {
        return phase;
    }

    /** The loop on which tasks run. */
    public PhaseLoop loop() {
        return engine.loop;
    }

    @Override
    public String toString() {
        return phase + " scheduler of " + engine.loop;
    }
}
