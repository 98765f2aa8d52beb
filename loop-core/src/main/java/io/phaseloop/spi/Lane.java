package io.phaseloop.spi;

import org.jspecify.annotations.Nullable;

/**
 * A first-in, first-out way into one phase from any thread.
 *
 * <p>Work from another thread enters in the poll phase, where a later task from the loop could overtake it. So the
 * loop's own submissions first {@link #catchUp()} with what is waiting. An idle lane is not retained by the loop.
 */
public interface Lane {
    /**
     * Any thread. Queues the task in the phase as it is, unseen by listeners and with no context. Returns false if it is
     * refused.
     */
    boolean offer(Runnable task, Admission admission);

    /** Any thread. On the loop's thread, runs the arrivals that are waiting and returns true. Elsewhere, false. */
    boolean catchUp();

    /** Loop thread only. Queues the task in the phase, as it is, without catching up. */
    void post(Runnable task);

    /**
     * Any other thread. Has the loop run {@code arrival}, which should do no more than queue a task or start a timer:
     * in the poll phase, or in an earlier {@link #catchUp()}. Returns false if it is refused.
     */
    boolean send(Arrival arrival, Admission admission);

    /**
     * Like {@link #send}, for an arrival that starts a delay. It is never refused for lack of room, since a caller may
     * read that as expiry. Instead, those that are {@linkplain Droppable#isCancelled cancelled} meanwhile are forgotten.
     */
    boolean sendDelayed(Droppable arrival, Admission admission);

    /** What another thread {@linkplain #send sends}. */
    interface Arrival extends Droppable {
        /** The lane through which it is on its way, or null if it is in the inbox for some other reason. */
        @Nullable
        Lane lane();
    }
}
