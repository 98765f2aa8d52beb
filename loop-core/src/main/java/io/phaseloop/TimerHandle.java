package io.phaseloop;

import io.phaseloop.internal.Nanos;
import org.jspecify.annotations.Nullable;

/** A timeout or an interval. Only {@link #cancel()} may be called off the loop's thread. */
public final class TimerHandle implements Handle {
    // The handle is also its list's node, so that a pending timer is one object of 48 bytes.

    /** Far beyond any clock's range, yet safe to add to a time. */
    private static final long LONGEST_MILLIS = Long.MAX_VALUE / 2;

    private final Timers timers;
    final long duration;
    final boolean repeats;

    /** Asked for no delay, so closing the loop runs it rather than cancels it. */
    final boolean undelayed;

    long startNanos;
    boolean referenced = true;

    /** Waiting or running. */
    boolean active;

    /** Null once cancelled. */
    @Nullable
    Runnable callback;

    @Nullable
    TimerList list;

    @Nullable
    TimerHandle previous;

    @Nullable
    TimerHandle next;

    TimerHandle(Timers timers, Runnable callback, long delayMillis, boolean repeats) {
        this.timers = timers;
        this.callback = callback;
        this.duration = Math.max(1, Math.min(delayMillis, LONGEST_MILLIS));
        this.repeats = repeats;
        this.undelayed = delayMillis <= 0 && !repeats;
    }

    @Override
    public void cancel() {
        if (timers.engine.inLoop()) {
            timers.cancel(this);
        } else {
            timers.engine.deliver(this::cancel);
        }
    }

    @Override
    public TimerHandle ref() {
        timers.engine.checkThread("ref");
        timers.setReferenced(this, true);
        return this;
    }

    @Override
    public TimerHandle unref() {
        timers.engine.checkThread("unref");
        timers.setReferenced(this, false);
        return this;
    }

    @Override
    public boolean hasRef() {
        timers.engine.checkThread("hasRef");
        return referenced;
    }

    /** Starts the delay again from now. This revives a timer that has fired, but not one that was cancelled. */
    public TimerHandle refresh() {
        timers.engine.checkThread("refresh");
        timers.refresh(this);
        return this;
    }

    /** The millisecond in which Node would find the timer due. */
    long dueMillis() {
        return Nanos.floorMillis(startNanos) + duration;
    }

    /** The moment at which the whole delay has passed. */
    long deadlineNanos() {
        return Nanos.plus(startNanos, Nanos.ofMillis(duration));
    }

    @Override
    public String toString() {
        return repeats ? "interval of " + duration + " ms" : "timeout of " + (undelayed ? 0 : duration) + " ms";
    }
}
