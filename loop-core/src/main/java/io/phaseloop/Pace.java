package io.phaseloop;

/** How the poll phase waits: the one thing that differs between real and virtual time. */
interface Pace {
    /** Waits until there is work or the timer alarm is due. Returns false to pause the loop in the poll phase. */
    boolean await();
}
