package io.phaseloop.internal.phase;

/** How the poll phase waits: the one thing that differs between real and virtual time. */
public interface Pace {
    /**
     * Waits until there is work or the timer alarm is due. Returns false to pause the loop in the poll phase.
     *
     * @param resumed whether the loop had paused in this same poll phase
     */
    boolean await(boolean resumed);

    /** The loop is keeping up with another thread's stream of tasks, and would do better to let a batch gather. */
    default void backOff() {}
}
