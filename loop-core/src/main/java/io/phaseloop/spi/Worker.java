package io.phaseloop.spi;

import io.phaseloop.LoopClosedException;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.PhaseScheduler;
import io.phaseloop.Registration;
import io.phaseloop.internal.Fields;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.CompletableFuture;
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

    final PhaseLoop loop;
    final SchedulerPort port;
    final Phase phase;
    final Lane lane;

    /** Takes the place of the phase in a worker that offloads. */
    final @Nullable OffloadQueue offloads;

    private final Admission admission;
    private final @Nullable Worker parent;

    /** The line that subscribed, for the trace of a task that a library's own thread schedules. */
    final @Nullable StackTraceElement site;

    /** Until then, a disposal from another thread has nothing to tell the loop. */
    private volatile boolean hasHadTimers;

    private volatile boolean disposed;
    private volatile @Nullable Drain drain;

    // Loop thread only. The count includes the children's tasks.
    private @Nullable Member firstMember;
    private int taskCount;

    /** A worker for the scheduler's phase, whose tasks from other threads are refused as {@code admission} says. */
    public Worker(PhaseScheduler scheduler, Admission admission) {
        this(scheduler.loop(), scheduler.phase(), admission, null, false);
    }

    private Worker(PhaseLoop loop, Phase phase, Admission admission, @Nullable Worker parent, boolean offloading) {
        this.loop = loop;
        this.port = SchedulerPort.of(loop);
        this.phase = phase;
        this.lane = port.newLane(phase);
        this.site = parent == null ? null : port.callSite();
        this.admission = admission;
        this.parent = parent;
        this.offloads = offloading ? new OffloadQueue(this, parent == null ? null : parent.offloads) : null;
    }

    /**
     * A worker whose tasks run as {@link PhaseLoop#offload} does: its own side by side, and those of a child one at a
     * time. Disposing of a worker interrupts its running tasks, and so does cancelling one of this worker's own.
     */
    public static Worker offloading(PhaseLoop loop, Admission admission) {
        return new Worker(loop, Phase.POLL, admission, null, true);
    }

    /** A worker with an order of its own, which is also disposed when this one is. */
    public Worker newChild() {
        return new Worker(loop, phase, admission, this, isOffloading());
    }

    /** This worker's loop. */
    public PhaseLoop loop() {
        return loop;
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
                task, delayNanos, loop.inLoop() ? null : new Timing(port.delayStartNanos(), delayNanos, Timing.ONCE));
    }

    /**
     * Like {@link #schedule(Task, long)}, and then at a fixed rate. Runs never overlap, and the loop turns before each
     * overdue one. With a period of zero or less, every run is overdue.
     */
    public boolean schedulePeriodically(Task task, long delayNanos, long periodNanos) {
        return submit(task, delayNanos, new Timing(port.delayStartNanos(), delayNanos, Math.max(0, periodNanos)));
    }

    private boolean submit(Task task, long delayNanos, @Nullable Timing timing) {
        task.assign(this, delayNanos, timing);
        boolean accepted = !isDisposed() && !isDraining() && enter(task, delayNanos, timing);
        if (!accepted) {
            task.refuse();
        }
        return accepted;
    }

    private boolean enter(Task task, long delayNanos, @Nullable Timing timing) {
        if (lane.catchUp()) {
            task.admit(this, delayNanos);
            return true;
        }
        if (phase == Phase.POLL && timing == null && !isOffloading()) {
            // It arrives in the very phase that it asks for.
            return lane.offer(task, admission);
        }
        task.willArrive();
        return delayNanos > 0 ? lane.sendDelayed(task, admission) : lane.send(task, admission);
    }

    /** Cancels this worker's and its children's tasks, and refuses new ones. The loop and other workers go on. */
    public void dispose() {
        if (disposed) {
            return;
        }
        if (loop.inLoop()) {
            // A release is enough: the loop looks again at whatever another thread sends meanwhile.
            DISPOSED.setRelease(this, true);
            cancelTimers(false);
        } else {
            disposed = true;
            if (isOffloading()) {
                OffloadQueue.spareCaller();
            }
            if (hasHadTimers) {
                port.deliver(() -> cancelTimers(false));
            }
        }
    }

    /**
     * Refuses new tasks and stops periodic ones, but lets the others run. The stage completes when none is left, or the
     * loop has ended. A task that another thread submits during this call is refused or runs, but perhaps after that.
     */
    public synchronized CompletionStage<Void> disposeGracefully() {
        Drain current = drain;
        if (current == null) {
            current = new Drain();
            drain = current;
            current.notice = port.retainUntilClose(current);
            if (!port.deliver(current::begin)) {
                current.finish();
            }
        }
        return current.done.minimalCompletionStage();
    }

    /** Whether this worker or its parent has been disposed, which cancels its tasks. */
    public boolean isDisposed() {
        return disposed || (parent != null && parent.isDisposed());
    }

    /** Whether this worker or its parent has been asked to dispose gracefully. */
    public boolean isDraining() {
        return drain != null || (parent != null && parent.isDraining());
    }

    @Override
    public String toString() {
        return isOffloading()
                ? "offload scheduler of " + loop
                : loop.schedulers().get(phase).toString();
    }

    void taskAdmitted() {
        taskCount++;
        if (parent != null) {
            parent.taskAdmitted();
        }
    }

    void taskRetired() {
        if (--taskCount == 0) {
            Drain current = drain;
            if (current != null && current.begun) {
                // In a callback of its own, because the last task may be cancelling itself and still running.
                port.deliver(current::finish);
            }
        }
        if (parent != null) {
            parent.taskRetired();
        }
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

    private final class Drain implements CloseNotice {
        private final CompletableFuture<Void> done = new CompletableFuture<>();
        private volatile Registration notice = () -> {};

        /** Whether the tasks that other threads sent before it have arrived, and are counted. Loop thread only. */
        private boolean begun;

        void begin() {
            cancelTimers(true);
            begun = true;
            if (taskCount == 0) {
                finish();
            }
        }

        void finish() {
            notice.close();
            done.complete(null);
        }

        @Override
        public void ended(LoopClosedException why) {
            finish();
        }
    }
}
