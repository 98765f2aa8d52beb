package io.phaseloop;

/** A timeout or an interval. Only {@link #cancel()} may be called off the loop's thread. */
public non-sealed interface TimerHandle extends Handle {
    @Override
    TimerHandle ref();

    @Override
    TimerHandle unref();

    /**
     * Starts the delay again from now. This revives a timer that has fired, with the caller's {@link AsyncLocal} values,
     * but not one that was cancelled.
     */
    TimerHandle refresh();
}
