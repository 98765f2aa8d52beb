package io.phaseloop;

/**
 * Carries thread-local state, such as a logger's MDC, wherever {@link AsyncLocal} values go: to callbacks, promise
 * handlers, offloaded work and the error handlers. Add one with {@link LoopBuilder#contextCarrier}.
 */
@FunctionalInterface
public interface ContextCarrier {
    /** The calling thread's state. It is called for each callback that is scheduled, on any thread, so keep it cheap. */
    Captured capture();

    /** The state of one moment. It may be entered any number of times, on any threads. */
    @FunctionalInterface
    interface Captured {
        /** Makes this the calling thread's state. Closing the result, on that thread, puts back what was there. */
        Registration enter();
    }
}
