package io.phaseloop.test;

import io.phaseloop.CallbackRun;
import io.phaseloop.LoopListener;
import io.phaseloop.Origin;
import io.phaseloop.PhaseLoop;
import io.phaseloop.diagnostics.TraceRecorder;

/** What listens to every loop under the kit. As one listener they cost the loop one call that the JIT can inline. */
final class Watchers implements LoopListener {
    private final Thread maker = Thread.currentThread();
    private final TraceRecorder recorder = new TraceRecorder();
    private final Drains drains = new Drains();
    private final RunawayGuard guard;

    /** Written without synchronizing: a {@link BlockingWatch} needs only to see it change within its limit. */
    private long events;

    Watchers(int runawayLimit) {
        guard = new RunawayGuard(drains, runawayLimit);
    }

    OrderLog newLog(PhaseLoop loop) {
        return new OrderLog(loop, recorder, drains);
    }

    /** Any thread. How many callbacks the loop has begun, or its maker's thread has scheduled. */
    long events() {
        return events;
    }

    @Override
    public void onSchedule(Origin origin) {
        drains.onSchedule();
        if (Thread.currentThread() == maker) {
            events++;
        }
    }

    @Override
    public void beforeCallback(CallbackRun run) {
        events++;
        recorder.beforeCallback(run);
        drains.beforeCallback(run);
        guard.beforeCallback(run);
    }

    @Override
    public void afterCallback(CallbackRun run, long endNanos) {
        recorder.afterCallback(run, endNanos);
        drains.afterCallback();
    }
}
