package io.phaseloop;

import io.phaseloop.LoopPort.Admission;
import io.phaseloop.internal.Log;
import io.phaseloop.internal.Nanos;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** What the watchdog remembers of one loop between looks. It only reads the loop's state. Watchdog thread only. */
final class StallWatch {
    private static final int LOOKS_PER_THRESHOLD = 8;

    private final Engine engine;
    private final long thresholdNanos;

    private long iteration = -1;
    private long iterationSeenNanos;
    private long callbackCount = -1;
    private long callbackSeenNanos;
    private boolean warnedOfStall;
    private boolean warnedOfInbox;
    private boolean askedForStack;
    private StackProbe probe = new StackProbe();

    StallWatch(Engine engine, Duration threshold) {
        this.engine = engine;
        this.thresholdNanos = Nanos.of(threshold);
    }

    /** Any thread. */
    long napNanos() {
        return Math.max(Nanos.PER_MILLI, Math.min(thresholdNanos / LOOKS_PER_THRESHOLD, Watchdog.LONGEST_NAP_NANOS));
    }

    void inspect() {
        inspectProgress(System.nanoTime());
        inspectInbox();
        if (engine.lifecycle.isOverdue()) {
            // Waiters' callbacks run on the thread that fails them, which must not be the one that all loops share.
            Thread closer = new Thread(engine.lifecycle::force, "phaseloop-closer");
            closer.setDaemon(true);
            closer.start();
        }
    }

    private void inspectProgress(long now) {
        if (callbackCount != engine.runner.callbackCount()) {
            callbackCount = engine.runner.callbackCount();
            callbackSeenNanos = now;
        }
        boolean asleep = engine.metrics.isAsleep();
        if (asleep || iteration != engine.metrics.iterations()) {
            iteration = asleep ? -1 : engine.metrics.iterations();
            iterationSeenNanos = now;
            warnedOfStall = false;
            askedForStack = false;
        } else if (now - iterationSeenNanos >= thresholdNanos && !warnedOfStall) {
            warnOfStall(now);
        }
    }

    private void warnOfStall(long now) {
        Phase phase = engine.runner.phase();
        String stalled = engine.loop + " has not got back to its poll phase for "
                + TimeUnit.NANOSECONDS.toMillis(now - iterationSeenNanos) + " ms: ";
        if (now - callbackSeenNanos >= thresholdNanos / 2) {
            warn(stalled + "one callback is blocking it, in the " + phase + " phase. Move blocking work to offload().");
        } else if (phase != Phase.NEXT_TICK && phase != Phase.MICROTASK) {
            warn(stalled + "it is working through many callbacks in the " + phase + " phase.");
        } else if (!askedForStack) {
            askedForStack = true;
            engine.binder.insert(probe = new StackProbe());
        } else {
            String chain = stalled + "a " + (phase == Phase.NEXT_TICK ? "nextTick" : "microtask")
                    + " chain is starving timers and I/O. Continue the chain with setImmediate() instead.";
            warn(chain, java.util.Objects.requireNonNullElseGet(probe.stack(), engine.thread::getStackTrace));
        }
    }

    private void warn(String message) {
        warn(message, engine.thread.getStackTrace());
    }

    private void warn(String message, StackTraceElement[] stack) {
        warnedOfStall = true;
        Log.warn(message + Log.lines(stack));
    }

    private void inspectInbox() {
        if (engine.inbox.isEmpty()) {
            warnedOfInbox = false;
        } else if (!warnedOfInbox && !engine.inbox.admits(Admission.LIMITED) && engine.inbox.isOpen()) {
            warnedOfInbox = true;
            Log.warn("The inbox of " + engine.loop + " has reached its limit, with " + engine.inbox.size()
                    + " tasks waiting. It refuses execute(), submit() and Reactor tasks, but still grows with work"
                    + " that cannot be refused. Submit more slowly, or find what blocks the loop.");
        }
    }
}
