package io.phaseloop.spi;

import io.phaseloop.Phase;
import io.phaseloop.TimerHandle;
import io.phaseloop.internal.Checks;
import io.phaseloop.internal.Failures;
import io.phaseloop.internal.Fields;
import io.phaseloop.internal.Nanos;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * A cancellable task, to be given to one {@link Worker} once. An adapter extends it with its library's disposable, so
 * that a hop is one object. Any thread may cancel it; the hooks are called on the thread that runs it, or
 * else the loop's.
 *
 * <p>The one object makes every leg of the journey: from another thread to the loop, through a timer, into the phase.
 */
public class Task extends Member implements Lane.Arrival {
    private static final VarHandle OVER = Fields.find(MethodHandles.lookup(), Task.class, "over", boolean.class);

    private static final byte IN_PHASE = 0;
    private static final byte ARRIVING = 1;
    private static final byte IN_TIMER = 2;
    private static final byte OVERDUE = 3;
    private static final byte OFFLOADED = 4;

    /** Null once the task is over and the loop has let go of it. */
    private @Nullable Runnable body;

    private @Nullable Worker worker;

    /** Only for a task that is periodic, or delayed from another thread. */
    private @Nullable Timing timing;

    private byte leg;

    // Loop thread only.
    private boolean admitted;
    private @Nullable TimerHandle timer;

    /** Whether a cancellation may have a timer or an offload to find. Not yet on the way from another thread. */
    private volatile boolean mayWait;

    private volatile boolean over;

    /** A task that will run {@code body} in its worker's phase. */
    public Task(Runnable body) {
        this.body = Checks.required(body, "schedule", "task");
    }

    /** Stops the task from running, or from running again. It never interrupts the loop. */
    public final void cancel() {
        if (over) {
            return;
        }
        over = true;
        Worker owner = worker;
        if (owner != null && owner.group.loop.inLoop()) {
            retire();
        } else if (owner != null && mayWait) {
            if (owner.isOffloading()) {
                OffloadQueue.exemptCurrentRun();
            }
            owner.group.port.deliver(this::retire);
        }
    }

    /** Whether the task has finished, or has been cancelled, refused or disposed with its worker. */
    public final boolean isOver() {
        return over || (worker != null && worker.isDisposed());
    }

    /**
     * The body has thrown. Returns whether a periodic task should go on. By default the failure is an uncaught exception
     * of the loop, and the task stops.
     */
    protected boolean onFailure(Throwable failure) {
        throw Failures.rethrow(failure);
    }

    /**
     * The cut has cancelled the task's delay, or the loop has ended without running it. Returns whether whoever waits on
     * the task has been told, which by default is false.
     */
    protected boolean onDropped() {
        return false;
    }

    /** For the loop alone: takes the next step of the journey. */
    @Override
    public final void run() {
        Worker owner = worker;
        if (owner == null || isOver()) {
            retire();
        } else if (leg == IN_PHASE) {
            runBody(owner);
        } else if (leg == ARRIVING) {
            arrive(owner);
        } else if (leg == IN_TIMER) {
            timerFired(owner);
        } else {
            catchUp(owner);
        }
    }

    /** For the loop alone. */
    @Override
    public final boolean dropped() {
        boolean wanted = !isOver();
        retire();
        return !wanted || onDropped();
    }

    /** For the loop alone. */
    @Override
    public final @Nullable Lane lane() {
        return leg == ARRIVING && worker != null ? worker.lane() : null;
    }

    /** For the loop alone. */
    @Override
    public final boolean isCancelled() {
        return isOver();
    }

    /** For the loop alone. */
    @Override
    public final @Nullable Runnable wrapped() {
        return body;
    }

    /** On the submitting thread, before the task is published. */
    final void assign(Worker owner, @Nullable Timing when) {
        if (worker != null) {
            throw new IllegalStateException("This task has been scheduled before. Make a new Task each time.");
        }
        worker = owner;
        timing = when;
        if (body != null && !owner.isOffloading()) {
            body = owner.group.port.observe("schedule", body, owner.site);
        }
    }

    final void willArrive() {
        leg = ARRIVING;
    }

    private void arrive(Worker owner) {
        admit(owner, timing == null ? 0 : timing.delayNanos);
    }

    final void refuse() {
        over = true;
    }

    final void admit(Worker owner, long delayNanos) {
        if (delayNanos > 0 || timing != null || owner.group.phase == Phase.TIMERS || owner.isOffloading()) {
            mayWait = true;
        }
        admitted = true;
        owner.group.taskAdmitted();
        if (delayNanos <= 0) {
            enterPhase(owner);
        } else if (timing == null) {
            waitInTimer(owner, owner.group.port.startDelay(this, Nanos.ceilMillis(delayNanos)));
        } else if (timing.isPeriodic()) {
            waitInTimer(owner, owner.group.port.startTimer(this, Nanos.ceilMillis(delayNanos), timing.startNanos));
        } else {
            waitInTimer(owner, owner.group.port.startDelay(this, Nanos.ceilMillis(delayNanos), timing.startNanos));
        }
    }

    private void enterPhase(Worker owner) {
        if (owner.group.phase == Phase.TIMERS) {
            waitInTimer(owner, owner.group.port.startTimer(this, 0));
        } else if (owner.offloads != null) {
            leg = OFFLOADED;
            owner.add(this);
            owner.offloads.add(this);
        } else {
            leg = IN_PHASE;
            owner.group.lane.post(this);
        }
    }

    private void waitInTimer(Worker owner, TimerHandle started) {
        // After the cut, the loop has dropped the task already.
        if (admitted) {
            leg = IN_TIMER;
            timer = started;
            owner.add(this);
        }
        // Another thread that cancelled just now may have seen no timer to cancel.
        if (isOver()) {
            retire();
        }
    }

    private void timerFired(Worker owner) {
        timer = null;
        owner.remove(this);
        if (owner.group.phase == Phase.TIMERS) {
            runBody(owner);
        } else {
            enterPhase(owner);
        }
    }

    private void runBody(Worker owner) {
        boolean goesOn = false;
        try {
            goesOn = body == null || runGuarded(body);
        } finally {
            afterRun(owner, goesOn);
        }
    }

    /** On the thread that runs the task. Returns whether a periodic one goes on. */
    final boolean runGuarded(Runnable work) {
        try {
            work.run();
            return true;
        } catch (Throwable failure) {
            return onFailure(Failures.unlessFatal(failure));
        }
    }

    /** An offloaded run has returned, or has been skipped. */
    final void offloadReturned(Worker owner, boolean goesOn) {
        if (leg == OFFLOADED) {
            leg = IN_PHASE;
            owner.remove(this);
            afterRun(owner, goesOn);
        }
    }

    private void afterRun(Worker owner, boolean goesOn) {
        if (goesOn && timing != null && timing.isPeriodic() && !isOver() && !owner.isDraining()) {
            repeat(owner, timing);
        } else {
            retire();
        }
    }

    private void repeat(Worker owner, Timing beat) {
        long due = beat.nextDue();
        if (due > owner.group.loop.clock().nanoTime()) {
            waitUntilDue(owner, beat);
        } else if (owner.group.port.isClosing()) {
            // Always queued, it would prolong closing. As a timer it does not, and the cut cancels it.
            waitInTimer(owner, owner.group.port.startTimer(this, 1));
        } else if (owner.group.phase == Phase.CHECK || owner.group.phase == Phase.POLL) {
            enterPhase(owner);
        } else {
            // By way of poll, so that the loop turns between overdue runs.
            leg = OVERDUE;
            owner.group.port.deliver(this);
        }
    }

    private void catchUp(Worker owner) {
        if (owner.group.phase == Phase.TIMERS && timing != null && timing.periodNanos > 0) {
            waitUntilDue(owner, timing);
        } else {
            enterPhase(owner);
        }
    }

    /** The timer is backdated to end exactly on the beat, so rounding never adds up and overdue runs catch up. */
    private void waitUntilDue(Worker owner, Timing beat) {
        long millis = Nanos.ceilMillis(beat.periodNanos);
        long start = beat.dueNanos == Nanos.NEVER ? Nanos.NEVER : beat.dueNanos - Nanos.ofMillis(millis);
        waitInTimer(owner, owner.group.port.startTimer(this, millis, start));
    }

    @Override
    final void cancelTimers(boolean onlyPeriodic) {
        if (!onlyPeriodic || (timing != null && timing.isPeriodic())) {
            retire();
        }
    }

    /** Lets go of everything. It may be called again, as when a cancelled task comes up in its queue. */
    private void retire() {
        // A release, so that whoever sees the task over sees what it wrote.
        OVER.setRelease(this, true);
        body = null;
        Worker owner = worker;
        if (owner != null && timer != null) {
            timer.cancel();
            timer = null;
            owner.remove(this);
        }
        if (leg == OFFLOADED && owner != null && owner.offloads != null) {
            leg = IN_PHASE;
            owner.remove(this);
            owner.offloads.cancel(this);
        }
        if (owner != null && admitted) {
            admitted = false;
            owner.group.taskRetired();
        }
    }
}
