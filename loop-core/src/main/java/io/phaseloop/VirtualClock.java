package io.phaseloop;

import static io.phaseloop.internal.Checks.notNegative;
import static io.phaseloop.internal.Checks.required;

import io.phaseloop.internal.Nanos;
import io.phaseloop.internal.run.VirtualTime;
import java.time.Duration;

/**
 * Time that starts at zero and moves only where the poll phase would sleep, or when a callback is {@link #busy}.
 *
 * <p>Give each loop its own, and drive that loop with {@link LoopBuilder#run} or a {@link LoopDriver}. Any thread may
 * read the clock.
 */
public final class VirtualClock extends LoopClock {
    private final VirtualTime time;

    /** A clock that never stalls. */
    public VirtualClock() {
        this(reading -> 0);
    }

    /** A clock that loses time where {@code stalls} says, as a real machine may at any moment. */
    public VirtualClock(Stalls stalls) {
        this(new VirtualTime(required(stalls, "VirtualClock", "stalls"), false));
    }

    private VirtualClock(VirtualTime time) {
        this.time = time;
    }

    /**
     * A clock that starts at zero and then keeps up with real time, so that a driven loop can wait for a real socket or
     * database with its deadlines running. It never jumps, and does not stand still for offloaded work.
     */
    public static VirtualClock followingRealTime() {
        return new VirtualClock(new VirtualTime(reading -> 0, true));
    }

    /** Pretends that the current callback takes this long. Nothing else runs meanwhile. Call it on the loop's thread. */
    public void busy(Duration duration) {
        time.pass(Nanos.of(notNegative(duration, "busy")));
    }

    /** How much time has passed. */
    public Duration elapsed() {
        return Duration.ofNanos(nanoTime());
    }

    @Override
    public long nanoTime() {
        return time.nanoTime();
    }

    @Override
    public long currentTimeMillis() {
        return time.followsRealTime() ? System.currentTimeMillis() : Nanos.floorMillis(nanoTime());
    }

    @Override
    VirtualTime time() {
        return time;
    }

    /** The moments at which the time affects the order of callbacks. Time that passes elsewhere shows at the next. */
    public enum Reading {
        /** A timer is started or refreshed, or an interval is about to run. */
        TIMER_START,
        /** A scheduler is given a delayed or periodic task. */
        DELAY_START,
        /** The timers phase asks what is due. */
        TIMERS_PHASE
    }

    /** What a loop can wait for, besides its timers. */
    public enum Wait {
        /** Work that it has given to an executor. */
        OFFLOAD,
        /** A {@code CompletionStage}. */
        STAGE,
        /** A library's source, which may signal on the loop's thread or on another. */
        SOURCE,
        /** A socket or another channel. */
        CHANNEL
    }

    /** Decides where time passes unasked, for test tools. Called on the loop's thread, unless noted. */
    @FunctionalInterface
    public interface Stalls {
        /** How long the machine stalls just before this reading. */
        long nanosBefore(Reading reading);

        /**
         * The poll phase begins while offloaded work is out. Work that finishes during this call completes in it.
         * Returns whether the loop may go on without any, even if it then sleeps. By default time stands still instead.
         *
         * @param sleepNanos how long the loop would sleep: 0 if it has other work, or {@link Long#MAX_VALUE} if only the
         *     offloaded work can wake it
         */
        default boolean outlastsPoll(long sleepNanos) {
            return false;
        }

        /** A timer has been set. If it is backdated, its delay does not count from the last reading. */
        default void timerSet(long deadlineNanos, boolean backdated) {}

        /** The clock has jumped, where a real loop would have slept. */
        default void slept() {}

        /** A loop with a listener has begun to wait for something. Called on the thread that made the call. */
        default void waitBegins(Wait wait, Origin origin) {}

        /** A task or completion is about to be queued for the poll phase. Called on the thread that queues it. */
        default void beforePosting() {}
    }
}
