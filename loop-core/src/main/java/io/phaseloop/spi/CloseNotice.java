package io.phaseloop.spi;

import io.phaseloop.LoopClosedException;

/** Hears how a loop ends. Each method is called at most once, in this order. One that is added late is told in poll. */
public interface CloseNotice {
    /** Closing has begun: take no new work from outside. Called on the loop's thread, unless it runs dry or is aborted. */
    default void closing() {}

    /**
     * The loop has finished what it could: fail the wait, or wind down. For a wait that nothing else on the loop can
     * end. Called on the loop's thread, oldest first, unless it runs dry or is aborted.
     */
    default void cut(LoopClosedException why) {}

    /**
     * After the cut, or on a loop that is about to run dry: the last chance to end a wait in a phase. For a wait that
     * the failure of another may yet end. Called on the loop's thread, newest first, each after the work of the last.
     */
    default void drained() {}

    /** No callback will run again: fail whoever is waiting. Called on any thread, outside any phase. */
    default void ended(LoopClosedException why) {}
}
