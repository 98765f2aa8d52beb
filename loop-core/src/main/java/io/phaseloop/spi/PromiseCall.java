package io.phaseloop.spi;

/**
 * One subscription to a function that returns a promise, from {@link SchedulerPort#newCall}. Any thread may use it.
 *
 * <p>The function is called at once on the loop's thread, otherwise in the poll phase. The outcome is passed on in the
 * microtask of a {@code then}. Both run in the context of whoever made the call.
 */
public interface PromiseCall {
    /** Calls the function, unless cancelled. A loop that refuses the call, or closes first, is a failure. */
    void start();

    /** Skips the function if it has not been called, and otherwise aborts its signal. */
    void cancel();
}
