package io.phaseloop;

/** What tests in other packages may do to a loop's machinery. */
public final class Internals {
    private Internals() {}

    /** Does what the watchdog does at four fifths of the grace period. */
    public static void passCutDeadline(PhaseLoop loop) {
        loop.closing.cutOverdue();
    }
}
