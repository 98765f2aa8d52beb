package io.phaseloop;

import io.phaseloop.internal.Nanos;

/** Waits on the system clock. */
final class RealPace implements Pace {
    /** Less than it takes to wake a thread, so no task waits longer than it would for a sleeping loop. */
    private static final long HEAD_START_NANOS = 4000;

    private final Engine engine;
    private final long spinNanos;

    RealPace(Engine engine, long spinNanos) {
        this.engine = engine;
        this.spinNanos = spinNanos;
    }

    @Override
    public boolean await() {
        if (engine.poll.isOnAProducersHeels() && !engine.hasWorkAfterPoll()) {
            giveHeadStart();
        }
        if (engine.mustNotSleep()) {
            engine.channels.selectNow();
            return true;
        }
        long wake = engine.timers.wakeNanos();
        long now = engine.clock.nanoTime();
        if (now >= wake) {
            engine.channels.selectNow();
            return true;
        }
        engine.metrics.sleepBegan(now);
        if (spinNanos > 0) {
            now = spin(Math.min(wake, Nanos.plus(now, spinNanos)));
        }
        while (now < wake && !engine.poll.hasArrivals()) {
            engine.poll.sleep(wake == Nanos.NEVER ? wake : wake - now);
            now = engine.clock.nanoTime();
        }
        engine.metrics.sleepEnded(now);
        return true;
    }

    /** Each look at the inbox takes its memory from the producer's core, which costs more than the tasks do. */
    private void giveHeadStart() {
        long until = engine.clock.nanoTime() + HEAD_START_NANOS;
        while (engine.clock.nanoTime() < until) {
            Thread.onSpinWait();
        }
    }

    private long spin(long untilNanos) {
        long now;
        do {
            Thread.onSpinWait();
            engine.channels.selectNow();
            engine.runner.checkpoint();
            now = engine.clock.nanoTime();
        } while (now < untilNanos && !engine.poll.hasArrivals());
        return now;
    }
}
