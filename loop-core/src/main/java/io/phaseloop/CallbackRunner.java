package io.phaseloop;

import io.phaseloop.internal.TaskRing;
import java.util.function.Consumer;

/**
 * Runs each callback, and after it the drain: all nextTicks, then all microtasks, again until both queues are empty,
 * then the reports of rejected promises.
 *
 * <p>Loop thread only, except where a member says otherwise.
 */
final class CallbackRunner {
    private static final Phase[] PHASES = Phase.values();
    private static final int PADDING = 8;

    final TaskRing ticks = new TaskRing();
    final TaskRing microtasks = new TaskRing();
    final TaskRing lateCatchReports = new TaskRing();

    /** Each check queues a report if its promise still has no handler. As in Node, all checks precede all reports. */
    final TaskRing rejectionChecks = new TaskRing();

    final TaskRing rejectionReports = new TaskRing();

    private final Engine engine;
    private final Thread thread;

    // An ordinal, because storing a reference costs a garbage collector's barrier. The watchdog reads these and the
    // count without synchronizing: it needs only to see them change within seconds.
    private int phase;
    private int drainCount;
    private int drainRoundCount;

    /** Counts in its middle, so that the write for each callback shares no cache line with what producers read. */
    private final long[] callbackCount = new long[2 * PADDING + 1];

    private volatile boolean halted;

    CallbackRunner(Engine engine, Thread thread) {
        this.engine = engine;
        this.thread = thread;
    }

    Phase phase() {
        return PHASES[phase];
    }

    long callbackCount() {
        return callbackCount[PADDING];
    }

    int drainCount() {
        return drainCount;
    }

    int drainRoundCount() {
        return drainRoundCount;
    }

    @SuppressWarnings("EnumOrdinal")
    void enter(Phase next) {
        phase = next.ordinal();
    }

    /** Runs the first {@code count} callbacks of a phase's queue. */
    void runBatch(Phase in, TaskRing queue, int count) {
        if (count > 0) {
            enter(in);
            for (int i = 0; i < count; i++) {
                run(queue.take());
            }
        }
    }

    void run(Runnable callback) {
        invoke(callback);
        drain();
    }

    /** Runs a callback with no drain after it. */
    void invoke(Runnable callback) {
        callbackCount[PADDING]++;
        try {
            callback.run();
        } catch (Throwable failure) {
            engine.errors.uncaught(failure);
        }
        checkpoint();
    }

    void drain() {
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

    /** Any thread. Makes the loop unwind at its next checkpoint. */
    void halt() {
        halted = true;
    }

    /** The place between callbacks where an abort takes effect, even inside an endless nextTick chain. */
    void checkpoint() {
        if (thread.isInterrupted()) {
            engine.lifecycle.interrupted();
        }
        if (halted) {
            throw Halt.SIGNAL;
        }
    }

    void dropAll(Consumer<Runnable> dropped) {
        ticks.takeAll(dropped);
        microtasks.takeAll(dropped);
        lateCatchReports.takeAll(report -> {});
        rejectionChecks.takeAll(check -> {});
        rejectionReports.takeAll(report -> {});
    }

    /** Unwinds the loop's own frames. It never passes through a user's, and is ready when memory has run out. */
    static final class Halt extends RuntimeException {
        private static final long serialVersionUID = 1;

        @SuppressWarnings("StaticAssignmentOfThrowable")
        private static final Halt SIGNAL = new Halt();

        private Halt() {
            super(null, null, false, false);
        }
    }
}
