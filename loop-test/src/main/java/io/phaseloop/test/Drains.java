package io.phaseloop.test;

import io.phaseloop.CallbackRun;
import io.phaseloop.Phase;
import io.phaseloop.spi.LoopPort;
import org.jspecify.annotations.Nullable;

/** Follows the loop from drain to drain, and counts the nextTicks and microtasks of each. Loop thread only. */
final class Drains {
    private @Nullable Thread thread;
    private Phase phase = Phase.MAIN;
    private long iteration;
    private long lastSerial;
    private long firstSerial = 1;
    private int ticks;
    private int microtasks;
    private int depth;

    static boolean isJob(Phase phase) {
        return phase == Phase.NEXT_TICK || phase == Phase.MICROTASK;
    }

    /** Code between two advances is a poll callback, although no listener hears of it as one. */
    void onSchedule() {
        if (Thread.currentThread() == thread && depth == 0 && !LoopPort.isInCallback()) {
            begin(Phase.POLL);
        }
    }

    void beforeCallback(CallbackRun run) {
        thread = Thread.currentThread();
        if (depth++ == 0) {
            count(run);
        }
        lastSerial = run.serial();
    }

    private void count(CallbackRun run) {
        if (!isJob(run.phase())) {
            lastSerial = run.serial();
            begin(run.phase());
        } else if (run.iteration() != iteration) {
            begin(Phase.POLL);
        }
        iteration = run.iteration();
        ticks += run.phase() == Phase.NEXT_TICK ? 1 : 0;
        microtasks += run.phase() == Phase.MICROTASK ? 1 : 0;
    }

    void afterCallback() {
        depth--;
    }

    private void begin(Phase of) {
        phase = of;
        firstSerial = lastSerial + 1;
        ticks = 0;
        microtasks = 0;
    }

    /** The serial of this drain's first job. */
    long firstSerial() {
        return firstSerial;
    }

    /** The serial of the callback that is running, or 0 outside any. */
    long running() {
        return depth == 0 ? 0 : lastSerial;
    }

    /** Where the loop is, given the phase that it reports. */
    Place place(Phase current) {
        return isJob(current) ? new Place(phase, current, ticks, microtasks) : new Place(current, current, 0, 0);
    }
}
