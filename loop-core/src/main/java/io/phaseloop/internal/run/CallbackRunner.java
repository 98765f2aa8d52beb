package io.phaseloop.internal.run;

import io.phaseloop.LoopClosedException;
import io.phaseloop.Phase;
import io.phaseloop.function.CheckedRunnable;
import io.phaseloop.internal.CallSites;
import io.phaseloop.internal.TaskRing;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.thread.Mode;
import java.util.function.Consumer;

/**
 * Runs each callback, and after it the drain: all nextTicks, then all microtasks, again until both queues are empty,
 * then the reports of rejected promises.
 *
 * <p>Loop thread only, except where a member says otherwise.
 */
public final class CallbackRunner implements CallSites.Floor {
    private static final Phase[] PHASES = Phase.values();
    private static final int PADDING = 8;

    public final TaskRing ticks = new TaskRing();
    public final TaskRing microtasks = new TaskRing();
    public final TaskRing lateCatchReports = new TaskRing();

    /** Each check queues a report if its promise still has no handler. As in Node, all checks precede all reports. */
    public final TaskRing rejectionChecks = new TaskRing();

    public final TaskRing rejectionReports = new TaskRing();

    private final Mode mode;
    private final Thread thread;
    private final LoopState state;
    private final ErrorPolicy errors;

    // An ordinal, because storing a reference costs a garbage collector's barrier. The watchdog reads these and the
    // count without synchronizing: it needs only to see them change within seconds.
    private int phase;
    private int drainCount;
    private int drainRoundCount;

    /** Counts in its middle, so that the write for each callback shares no cache line with what producers read. */
    private final long[] callbackCount = new long[2 * PADDING + 1];

    public CallbackRunner(Mode mode, Thread thread, LoopState state, ErrorPolicy errors) {
        this.mode = mode;
        this.thread = thread;
        this.state = state;
        this.errors = errors;
    }

    public Phase phase() {
        return PHASES[phase];
    }

    public long callbackCount() {
        return callbackCount[PADDING];
    }

    public int drainCount() {
        return drainCount;
    }

    public int drainRoundCount() {
        return drainRoundCount;
    }

    @SuppressWarnings("EnumOrdinal")
    public void enter(Phase next) {
        phase = next.ordinal();
    }

    /** Runs the first {@code count} callbacks of a phase's queue. */
    public void runBatch(Phase in, TaskRing queue, int count) {
        if (count > 0) {
            enter(in);
            for (int i = 0; i < count; i++) {
                run(queue.take());
            }
        }
    }

    public void run(Runnable callback) {
        invoke(callback);
        drain();
    }

    /** Runs a callback with no drain after it. */
    public void invoke(Runnable callback) {
        callbackCount[PADDING]++;
        try {
            callback.run();
        } catch (Throwable failure) {
            errors.uncaught(failure);
        }
        if (state.needsAttention() || thread.isInterrupted()) {
            checkpoint();
            state.betweenCallbacks().run();
        }
    }

    /** Runs a part of a callback, so that what it throws is reported and the rest goes on. */
    public void guard(CheckedRunnable action) {
        errors.guard(action);
    }

    public boolean isDraining() {
        return phase() == Phase.NEXT_TICK || phase() == Phase.MICROTASK;
    }

    /** Between two callbacks, queues a task where it runs even if one of the two queues never empties. */
    public void interject(Runnable task) {
        (phase() == Phase.MICROTASK ? microtasks : ticks).add(task);
    }

    public void drain() {
        if (hasJobs() || hasReports()) {
            drainQueues();
        }
    }

    private void drainQueues() {
        drainCount++;
        int outer = phase;
        do {
            while (hasJobs()) {
                drainRoundCount++;
                exhaust(Phase.NEXT_TICK, ticks);
                exhaust(Phase.MICROTASK, microtasks);
            }
            report();
        } while (hasJobs() || hasReports());
        phase = outer;
    }

    private void exhaust(Phase in, TaskRing queue) {
        enter(in);
        for (Runnable job = queue.poll(); job != null; job = queue.poll()) {
            invoke(job);
        }
    }

    private void report() {
        if (hasReports()) {
            exhaust(Phase.MICROTASK, lateCatchReports);
            exhaust(Phase.MICROTASK, rejectionChecks);
            exhaust(Phase.MICROTASK, rejectionReports);
        }
    }

    private boolean hasJobs() {
        return !ticks.isEmpty() || !microtasks.isEmpty();
    }

    private boolean hasReports() {
        return !rejectionChecks.isEmpty() || !lateCatchReports.isEmpty();
    }

    /** The place between callbacks where an abort takes effect, even inside an endless nextTick chain. */
    public void checkpoint() {
        if (thread.isInterrupted()) {
            interrupted();
        }
        if (state.needsAttention() && state.abortCause() != null) {
            throw Halt.SIGNAL;
        }
    }

    /** A loop's own thread is never interrupted, so there the flag can only have been left by a callback. */
    private void interrupted() {
        if (mode == Mode.STARTED) {
            Thread.interrupted();
        } else {
            state.abort(new LoopClosedException(
                    state.name(),
                    state + " was aborted because its thread was interrupted.",
                    new InterruptedException()));
        }
    }

    public void dropAll(Consumer<Runnable> dropped) {
        ticks.takeAll(dropped);
        microtasks.takeAll(dropped);
        lateCatchReports.takeAll(report -> {});
        rejectionChecks.takeAll(check -> {});
        rejectionReports.takeAll(report -> {});
    }

    /** Unwinds the loop's own frames. It never passes through a user's, and is ready when memory has run out. */
    public static final class Halt extends RuntimeException {
        private static final long serialVersionUID = 1;

        @SuppressWarnings("StaticAssignmentOfThrowable")
        private static final Halt SIGNAL = new Halt();

        private Halt() {
            super(null, null, false, false);
        }
    }
}
