package io.phaseloop.internal;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Arithmetic on times that saturates at {@link #NEVER}, so that a huge delay never wraps into a short one. */
public final class Nanos {
    public static final long NEVER = Long.MAX_VALUE;
    public static final long PER_MILLI = 1_000_000;

    private static final long ORIGIN = System.nanoTime();

    private Nanos() {}

    /** The system clock, which is never negative. */
    public static long now() {
        return System.nanoTime() - ORIGIN;
    }

    public static long of(Duration duration) {
        return TimeUnit.NANOSECONDS.convert(duration);
    }

    public static long ofMillis(long millis) {
        return millis > NEVER / PER_MILLI ? NEVER : millis * PER_MILLI;
    }

    /** Adds a delay, which must not be negative. */
    public static long plus(long time, long delay) {
        long sum = time + delay;
        return sum < time || delay == NEVER ? NEVER : sum;
    }

    public static long floorMillis(long nanos) {
        return Math.floorDiv(nanos, PER_MILLI);
    }

    public static long ceilMillis(long nanos) {
        return -Math.floorDiv(-nanos, PER_MILLI);
    }
}
