package io.phaseloop.spi;

import org.jspecify.annotations.Nullable;

/** A queued task that wants to know if it will never run. */
public interface Droppable extends Runnable {
    /**
     * The cut has cancelled this task's timer, or the loop has ended without running it. Called on the loop's thread.
     * Returns whether all who were waiting on the task have been told; closing logs how many were not.
     */
    boolean dropped();

    /** Whether the task is no longer wanted, so that {@link Lane#sendDelayed} may forget it. Any thread. */
    default boolean isCancelled() {
        return false;
    }

    /** The {@linkplain SchedulerPort#observe observed} task that this one will run, to name the line that created it. */
    default @Nullable Runnable wrapped() {
        return null;
    }

    /** Tells the task, if it wants to know, and returns its answer. */
    static boolean drop(Runnable task) {
        return task instanceof Droppable droppable && droppable.dropped();
    }
}
