package io.phaseloop;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.spi.Admission;
import io.phaseloop.spi.Lane;
import io.phaseloop.spi.SchedulerPort;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;

/** Runs each task as one callback in one phase of one loop, in order of submission. Any thread may use it. */
public final class PhaseScheduler implements Executor {
    private final PhaseLoop loop;
    private final Phase phase;
    private final SchedulerPort port;
    private final Lane lane;

    PhaseScheduler(PhaseLoop loop, SchedulerPort port, Phase phase) {
        this.loop = loop;
        this.phase = phase;
        this.port = port;
        this.lane = port.newLane(phase);
    }

    /**
     * On the loop's thread this is the Node call: {@code nextTick}, {@code queueMicrotask}, {@code setTimeout(0)},
     * {@code setImmediate}, or a completion for the next poll phase. From another thread, that call is made in the poll
     * phase. The task sees no {@link AsyncLocal} values.
     *
     * @throws RejectedExecutionException if the loop has ended or, from another thread, has a full inbox, or is closing
     *     with no call or delay left to finish
     */
    @Override
    public void execute(Runnable task) {
        if (!lane.offer(port.observe("execute", required(task, "execute", "task")), Admission.LIMITED)) {
            throw port.refusal();
        }
    }

    /** The phase in which tasks run. */
    public Phase phase() {
        return phase;
    }

    /** The loop on which tasks run. */
    public PhaseLoop loop() {
        return loop;
    }

    @Override
    public String toString() {
        return phase + " scheduler of " + loop;
    }
}
