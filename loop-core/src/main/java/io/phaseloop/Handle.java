package io.phaseloop;

/** A scheduled callback. Only {@link #cancel()} may be called off the loop's thread. */
public sealed interface Handle permits TimerHandle, ImmediateHandle {
    /**
     * Stops the callback from running, like {@code clearTimeout} and {@code clearImmediate}. Any thread: once it has
     * returned, only a callback that the loop had already begun to run still does.
     */
    void cancel();

    /** Makes the callback keep the loop alive while it waits, as it does at first. */
    Handle ref();

    /** Lets the loop end without waiting for the callback. It still runs if the loop lives that long. */
    Handle unref();

    /** Whether the callback is set to keep the loop alive. */
    boolean hasRef();
}
