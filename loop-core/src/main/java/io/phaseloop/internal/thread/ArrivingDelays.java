package io.phaseloop.internal.thread;

import io.phaseloop.spi.Admission;
import io.phaseloop.spi.Droppable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The delayed tasks that other threads have sent and the loop has not yet started. They share one place in the inbox,
 * so that they never fill it, and those that are cancelled meanwhile are forgotten. Any thread may add.
 */
public final class ArrivingDelays implements Droppable {
    private static final int FEWEST_TO_PURGE = 256;

    private final LoopState state;
    private final Inbox inbox;

    /** Written under the lock. While it is not null, the inbox holds this object. */
    private volatile @Nullable List<Droppable> waiting;

    private int purgeAt;

    public ArrivingDelays(LoopState state, Inbox inbox) {
        this.state = state;
        this.inbox = inbox;
    }

    /** Returns false if it is refused. */
    synchronized boolean add(Droppable arrival, Admission admission) {
        if (!state.admits(admission == Admission.LIMITED ? Admission.UNLIMITED : admission)) {
            return false;
        }
        List<Droppable> arrivals = waiting;
        if (arrivals == null) {
            arrivals = new ArrayList<>();
            purgeAt = FEWEST_TO_PURGE;
            waiting = arrivals;
            state.setDelaysArriving(true);
            if (!inbox.enqueue(this)) {
                waiting = null;
                return false;
            }
        } else if (arrivals.size() >= purgeAt) {
            arrivals.removeIf(Droppable::isCancelled);
            purgeAt = Math.max(FEWEST_TO_PURGE, 2 * arrivals.size());
        }
        return arrivals.add(arrival);
    }

    /** Loop thread only. Starts all that are waiting. */
    @Override
    public void run() {
        if (waiting != null) {
            take().forEach(Runnable::run);
            synchronized (this) {
                state.setDelaysArriving(waiting != null);
            }
        }
    }

    @Override
    public boolean dropped() {
        take().forEach(Droppable::dropped);
        return true;
    }

    private synchronized List<Droppable> take() {
        List<Droppable> arrivals = waiting;
        waiting = null;
        return arrivals == null ? List.of() : arrivals;
    }
}
