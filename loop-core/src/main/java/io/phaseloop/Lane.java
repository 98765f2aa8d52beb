package io.phaseloop;

import io.phaseloop.LoopPort.Admission;
import io.phaseloop.LoopPort.Droppable;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * A first-in, first-out way into one phase from any thread, for authors of adapters.
 *
 * <p>Work from another thread enters in the poll phase, where a later task from the loop could overtake it. So the
 * loop's own submissions first {@link #catchUp()} with what is waiting. An idle lane is not retained by the loop. Keep it in a final field, which publishes it safely.
 */
public final class Lane {
    // Never changed. Not final, because on Arm that costs a fence, and a worker may be made for each element.
    private Engine engine;
    private Phase phase;

    /** Made on first use, since most lanes never hear from another thread. */
    private volatile @Nullable Queue<Arrival> waiting;

    Lane(Engine engine, Phase phase) {
        this.engine = engine;
        this.phase = phase;
    }

    /**
     * Any thread. Queues the task in the phase as it is, unseen by listeners and with no {@link AsyncLocal} values.
     * Returns false if it is refused.
     */
    public boolean offer(Runnable task, Admission admission) {
        if (phase == Phase.POLL) {
            return engine.poll.offer(task, admission);
        }
        if (catchUp()) {
            engine.post(phase, task);
            return true;
        }
        return send(new Hop(task), admission);
    }

    /** Any thread. On the loop's thread, runs the arrivals that are waiting and returns true. Elsewhere, false. */
    public boolean catchUp() {
        if (!engine.inLoop()) {
            return false;
        }
        Queue<Arrival> arrivals = waiting;
        if (arrivals != null) {
            runWaiting(arrivals);
        }
        return true;
    }

    private static void runWaiting(Queue<Arrival> arrivals) {
        // Counted first, so that a fast producer cannot keep the loop here.
        for (int due = arrivals.size(); due > 0; due--) {
            Arrival arrival = arrivals.poll();
            if (arrival != null) {
                arrival.overtaken = true;
                arrival.action.run();
            }
        }
    }

    /** Loop thread only. Queues the task in the phase, as it is, without catching up. */
    public void post(Runnable task) {
        engine.post(phase, task);
    }

    /**
     * Any other thread. Has the loop run {@code arrival}, which should do no more than queue a task or start a timer:
     * in the poll phase, or in an earlier {@link #catchUp()}. Returns false if it is refused.
     */
    public boolean send(Runnable arrival, Admission admission) {
        if (!engine.inbox.admits(admission)) {
            return false;
        }
        Queue<Arrival> arrivals = arrivals();
        Arrival entry = new Arrival(arrivals, arrival);
        arrivals.add(entry);
        // If the inbox refuses after the loop has caught up with the entry, it was accepted all the same.
        return engine.inbox.enqueue(entry) || !arrivals.remove(entry);
    }

    private Queue<Arrival> arrivals() {
        Queue<Arrival> arrivals = waiting;
        if (arrivals == null) {
            synchronized (this) {
                arrivals = waiting;
                if (arrivals == null) {
                    arrivals = new ConcurrentLinkedQueue<>();
                    waiting = arrivals;
                }
            }
        }
        return arrivals;
    }

    /** Waits in both the lane and the inbox. Whoever removes it from the lane runs it. */
    private static final class Arrival implements Droppable {
        private final Queue<Arrival> arrivals;
        private final Runnable action;

        /** Spares a search of the lane for an entry that has left it. Loop thread only. */
        private boolean overtaken;

        Arrival(Queue<Arrival> arrivals, Runnable action) {
            this.arrivals = arrivals;
            this.action = action;
        }

        @Override
        public void run() {
            if (claim()) {
                action.run();
            }
        }

        @Override
        public boolean dropped() {
            return !claim() || Droppable.drop(action);
        }

        private boolean claim() {
            return !overtaken && arrivals.remove(this);
        }
    }

    private final class Hop implements Droppable {
        private final Runnable task;

        Hop(Runnable task) {
            this.task = task;
        }

        @Override
        public void run() {
            post(task);
        }

        @Override
        public boolean dropped() {
            return Droppable.drop(task);
        }
    }
}
