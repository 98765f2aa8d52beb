package io.phaseloop.spi;

import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.PhaseScheduler;
import io.phaseloop.internal.Fields;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/**
 * Runs {@link Task}s in one phase, and is disposed as a group. Any thread may use it.
 *
 * <p>Undelayed tasks, and those of equal delay, run in order of submission, whichever threads submit them. A delay is a
 * Node timer, rounded up to whole milliseconds and counted from the submission; its callback runs the task or, for the
 * other phases, queues it. Neither the loop nor a parent retains an idle worker.
 */
public final class Worker extends Member {
    private static final VarHandle DISPOSED =
            Fields.find(MethodHandles.lookup(), Worker.class, "disposed", boolean.class);

    final WorkerGroup group;

    /** Takes the place of the phase in a worker that offloads. */
    final @Nullable OffloadQueue offloads;

    private final @Nullable Worker parent;

    /** The line that subscribed, for the trace of a task that a library's own thread schedules. */
    final @Nullable StackTraceElement site;

    /** Until then, a disposal from another thread has nothing to tell the loop. */
    private volatile boolean hasHadTimers;

    private volatile boolean disposed;

    /** Made when another thread first needs it, since most children last for one hop on the loop. */
    private volatile @Nullable Lane lane;

    /** Loop thread only. */
    private @Nullable Member firstMember;

    /** A worker for the scheduler's phase, whose tasks from other threads are refused as {@code admission} says. */
    public Worker(PhaseScheduler scheduler, Admission admission) {
        this(new WorkerGroup(scheduler.loop(), scheduler.phase(), admission), null, false);
    }

    private Worker(WorkerGroup group, @Nullable Worker parent, boolean offloading) {
        this.group = group;
        this.site = parent == null ? null : group.port.callSite();
        this.parent = parent;
        this.offloads = offloading ? new OffloadQueue(this, parent == null ? null : parent.offloads) : null;
    }

    /**
     * A worker whose tasks run as {@link PhaseLoop#offload} does: its own side by side, and those of a child one at a
     * time. Disposing of a worker interrupts its running tasks, and so does cancelling one of this worker's own.
     */
    public static Worker offloading(PhaseLoop loop, Admission admission) {
        return new Worker(new WorkerGroup(loop, Phase.POLL, admission), null, true);
    }

    /** A worker with an order of its own, which is also disposed when this one is. */
    public Worker newChild() {
        return new Worker(group, this, isOffloading());
    }

    /** This worker's loop. */
    public PhaseLoop loop() {
        return group.loop;
    }

    /** Whether its tasks run on other threads, and not in a phase. */
    public boolean isOffloading() {
        return offloads != null;
    }

    /** Schedules the task. Returns false if this worker is disposed or the loop {@linkplain SchedulerPort#refusal refuses}. */
    public boolean schedule(Task task) {
        return submit(task, 0, null);
    }

    /** Like {@link #schedule(Task)}, after a delay. Zero or less is no delay. */
    public boolean schedule(Task task, long delayNanos) {
        if (delayNanos <= 0) {
            return schedule(task);
        }
        // On the loop the timer reads the clock itself.
        return submit(
                task,
                delayNanos,
                group.loop.inLoop() ? null : new Timing(group.port.delayStartNanos(), delayNanos, Timing.ONCE));
    }

    /**
     * Like {@link #schedule(Task, long)}, and then at a fixed rate. Runs never overlap, and the loop turns before each
     * overdue one. With a period of zero or less, every run is overdue.
     */
    public boolean schedulePeriodically(Task task, long delayNanos, long periodNanos) {
        return submit(task, delayNanos, new Timing(group.port.delayStartNanos(), delayNanos, Math.max(0, periodNanos)));
    }

    private boolean submit(Task task, long delayNanos, @Nullable Timing timing) {
        task.assign(this, timing);
        boolean accepted = !isDisposed() && !isDraining() && enter(task, delayNanos, timing);
        if (!accepted) {
            task.refuse();
        }
        return accepted;
    }

    private boolean enter(Task task, long delayNanos, @Nullable Timing timing) {
        if (catchUp()) {
            task.admit(this, delayNanos);
            return true;
        }
        Admission admission = group.admission;
        if (group.phase == Phase.POLL && timing == null && !isOffloading()) {
            // It arrives in the very phase that it asks for.
            return group.lane.offer(task, admission);
        }
        task.willArrive();
        return delayNanos > 0 ? group.lane.sendDelayed(task, admission) : lane().send(task, admission);
    }

    private boolean catchUp() {
        Lane used = lane;
        return used == null ? group.loop.inLoop() : used.catchUp();
    }

    Lane lane() {
        Lane used = lane;
        return used == null ? openLane() : used;
    }

    private synchronized Lane openLane() {
        Lane used = lane;
        if (used == null) {
            used = group.port.newLane(group.phase);
            lane = used;
        }
        return used;
    }

    /** Cancels this worker's and its children's tasks, and refuses new ones. The loop and other workers go on. */
    public void dispose() {
        if (disposed) {
            return;
        }
        if (group.loop.inLoop()) {
            // A release is enough: the loop looks again at whatever another thread sends meanwhile.
            DISPOSED.setRelease(this, true);
            cancelTimers(false);
        } else {
            disposed = true;
            if (isOffloading()) {
                OffloadQueue.exemptCurrentRun();
            }
            if (hasHadTimers) {
                group.port.deliver(() -> cancelTimers(false));
            }
        }
    }

    /**
     * Has this worker, its parent and all their children refuse new tasks and stop periodic ones, but lets the others
     * run. The stage completes when none is left, or the loop has ended. A task that another thread submits during this
     * call is refused or runs, but perhaps after that.
     */
    public CompletionStage<Void> disposeGracefully() {
        return parent == null ? group.drain(() -> cancelTimers(true)) : parent.disposeGracefully();
    }

    /** Whether this worker or its parent has been disposed, which cancels its tasks. */
    public boolean isDisposed() {
        return disposed || (parent != null && parent.isDisposed());
    }

    /** Whether this worker or its parent has been asked to dispose gracefully. */
    public boolean isDraining() {
        return group.isDraining();
    }

    @Override
    public String toString() {
        return isOffloading()
                ? "offload scheduler of " + group.loop
                : group.loop.schedulers().get(group.phase).toString();
    }

    void add(Member member) {
        if (!hasHadTimers) {
            hasHadTimers = true;
        }
        if (firstMember != null) {
            firstMember.previous = member;
        } else if (parent != null) {
            parent.add(this);
        }
        member.next = firstMember;
        firstMember = member;
    }

    void remove(Member member) {
        if (member.previous == null) {
            firstMember = member.next;
        } else {
            member.previous.next = member.next;
        }
        if (member.next != null) {
            member.next.previous = member.previous;
        }
        member.previous = null;
        member.next = null;
        if (firstMember == null && parent != null) {
            parent.remove(this);
        }
    }

    @Override
    void cancelTimers(boolean onlyPeriodic) {
        for (Member member = firstMember; member != null; ) {
            Member following = member.next;
            member.cancelTimers(onlyPeriodic);
            member = following;
        }
    }
}
