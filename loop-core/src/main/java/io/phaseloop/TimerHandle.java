package io.phaseloop;

import io.phaseloop.internal.Nanos;
import org.jspecify.annotations.Nullable;

/** A timeout or an interval. Only {@link #cancel()} may be called off the loop's thread. */
public final class TimerHandle implements Handle {
    // The handle is also its list's node, so that a pending timer is one object of 40 bytes. No field is final,
    // because on Arm that would cost each new timer a fence.

    /** The list that the timer is in or was last in, which knows its duration and its loop. */
    TimerList list;

    boolean repeats;

    /** Asked for no delay, so closing the loop runs it rather than cancels it. */
    boolean undelayed;

    long startNanos;
    boolean referenced = true;

    /** Waiting or running. */
    boolean active;

    /** Null once cancelled. */
    @Nullable
    Runnable callback;

    @Nullable
    TimerHandle previous;

    @Nullable
    TimerHandle next;

    TimerHandle(TimerList list, Runnable callback, boolean repeats, boolean undelayed) {
        this.list = list;
        this.callback = callback;
        this.repeats = repeats;
        this.undelayed = undelayed;
    }

    @Override
    public void cancel() {
        if (list.timers.engine.inLoop()) {
            list.timers.cancel(this);
        } else {
            list.timers.engine.deliver(this::cancel);
        }
    }

    @Override
    public TimerHandle ref() {
        list.timers.engine.checkThread("ref");
        list.timers.setReferenced(this, true);
        return this;
    }

    @Override
    public TimerHandle unref() {
        list.timers.engine.checkThread("unref");
        list.timers.setReferenced(this, false);
        return this;
    }

    @Override
    public boolean hasRef() {
        list.timers.engine.checkThread("hasRef");
        return referenced;
    }

    /** Starts the delay again from now. This revives a timer that has fired, but not one that was cancelled. */
    public TimerHandle refresh() {
        list.timers.engine.checkThread("refresh");
        list.timers.refresh(this);
        return this;
    }

    boolean isListed() {
        return previous != null || list.first == this;
    }

    /** The millisecond in which Node would find the timer due. */
    long dueMillis() {
        return Nanos.floorMillis(startNanos) + list.duration;
    }

    /** The moment at which the whole delay has passed. */
    long deadlineNanos() {
        return Nanos.plus(startNanos, Nanos.ofMillis(list.duration));
    }

    @Override
    public String toString() {
        return repeats
                ? "interval of " + list.duration + " ms"
                : "timeout of " + (undelayed ? 0 : list.duration) + " ms";
    }
}
