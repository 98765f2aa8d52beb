package io.phaseloop.internal.timer;

import io.phaseloop.TimerHandle;
import io.phaseloop.internal.Nanos;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/** A timeout or an interval. It is also its list's node, so that a pending timer is one object of 40 bytes. */
final class Timer implements TimerHandle {
    /** The list that the timer is in or was last in, which knows its duration and its loop. */
    TimerList list;

    /** A {@link TimerKind}'s ordinal, since a reference would not fit. */
    private byte kind;

    long startNanos;
    boolean referenced = true;

    /** Waiting or running. */
    boolean active;

    /** By another thread, whose message the loop may not have read yet. */
    volatile boolean cancelledElsewhere;

    /** Null once cancelled. */
    @Nullable
    Runnable callback;

    @Nullable
    Timer previous;

    @Nullable
    Timer next;

    Timer(TimerList list, Runnable callback, TimerKind kind) {
        this.list = list;
        this.callback = callback;
        setKind(kind);
        // What a final field would do: a thread that gets this handle by a race still finds its list.
        VarHandle.storeStoreFence();
    }

    @SuppressWarnings("EnumOrdinal")
    boolean is(TimerKind wanted) {
        return kind == wanted.ordinal();
    }

    @SuppressWarnings("EnumOrdinal")
    void setKind(TimerKind next) {
        kind = (byte) next.ordinal();
    }

    @Override
    public void cancel() {
        list.timers.cancelFromAnyThread(this);
    }

    @Override
    public TimerHandle ref() {
        list.timers.setReferenced("ref", this, true);
        return this;
    }

    @Override
    public TimerHandle unref() {
        list.timers.setReferenced("unref", this, false);
        return this;
    }

    @Override
    public boolean hasRef() {
        list.timers.checkThread("hasRef");
        return referenced;
    }

    @Override
    public TimerHandle refresh() {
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
        return is(TimerKind.INTERVAL)
                ? "interval of " + list.duration + " ms"
                : "timeout of " + (is(TimerKind.UNDELAYED) ? 0 : list.duration) + " ms";
    }
}
