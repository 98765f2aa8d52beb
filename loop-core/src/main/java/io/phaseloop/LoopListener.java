package io.phaseloop;

/**
 * Watches a loop's callbacks, for tracing and tests. Add one with {@link LoopBuilder#listener}.
 *
 * <p>A loop with a listener walks the stack whenever a callback is scheduled, which costs microseconds. A listener's
 * exception counts as uncaught, and does not stop the callback.
 */
public interface LoopListener {
    /** A callback or resource is being scheduled. Called on the thread that does so. */
    default void onSchedule(Origin origin) {}

    /** Called on the loop's thread, in the callback's phase. */
    default void beforeCallback(CallbackRun run) {}

    /** Called on the loop's thread, in the callback's phase, even if it threw. The time is on the loop's clock. */
    default void afterCallback(CallbackRun run, long endNanos) {}

    /**
     * The poll phase is about to begin. Called on the loop's thread. Completions that are queued here run in it.
     *
     * @param idle whether the phase has nothing to do yet, and so would sleep until a timer is due or work arrives
     */
    default void beforePoll(boolean idle) {}
}
