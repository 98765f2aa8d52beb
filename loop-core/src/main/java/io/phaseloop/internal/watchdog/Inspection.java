package io.phaseloop.internal.watchdog;

/** One thing that the watchdog checks of a running loop. Watchdog thread only, unless noted. */
public interface Inspection {
    /** The time is on the system clock. */
    void inspect(long nowNanos);

    /** Any thread. How soon the next look is due. */
    long napNanos();
}
