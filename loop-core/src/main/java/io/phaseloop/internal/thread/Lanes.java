package io.phaseloop.internal.thread;

import io.phaseloop.PerPhase;
import io.phaseloop.Phase;
import io.phaseloop.spi.Admission;
import io.phaseloop.spi.Droppable;
import io.phaseloop.spi.Lane;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes the lanes of one loop. A task from another thread waits in the inbox alone, so sending it costs one queue. Only
 * when the loop submits to a lane that other threads use too does it look through the inbox, once for each task.
 */
public final class Lanes {
    private final LoopThread thread;
    private final LoopState state;
    private final Inbox inbox;
    private final ArrivingDelays delays;
    private final PerPhase<Consumer<Runnable>> queues;

    /** {@code queues} has the Node call of each phase. */
    public Lanes(
            LoopThread thread,
            LoopState state,
            Inbox inbox,
            ArrivingDelays delays,
            PerPhase<Consumer<Runnable>> queues) {
        this.thread = thread;
        this.state = state;
        this.inbox = inbox;
        this.delays = delays;
        this.queues = queues;
    }

    /** Any thread. */
    public Lane into(Phase phase) {
        return new OrderedLane(phase == Phase.POLL, queues.get(phase));
    }

    /** Files an arrival under its lane, and returns what stands for it in the inbox. */
    private static Runnable file(Runnable task) {
        if (task instanceof Lane.Arrival arrival && arrival.lane() instanceof OrderedLane lane) {
            return lane.append(arrival);
        }
        return task;
    }

    private final class OrderedLane implements Lane {
        private final boolean isPoll;
        private final Consumer<Runnable> queue;
        private volatile boolean usedByOtherThreads;

        // Its arrivals that the loop has seen in the inbox. Loop thread only.
        private @Nullable Filed oldest;
        private @Nullable Filed newest;

        OrderedLane(boolean isPoll, Consumer<Runnable> queue) {
            this.isPoll = isPoll;
            this.queue = queue;
        }

        @Override
        public boolean offer(Runnable task, Admission admission) {
            if (isPoll) {
                return thread.offer(task, admission);
            }
            if (catchUp()) {
                queue.accept(task);
                return true;
            }
            return send(new Hop(this, task), admission);
        }

        @Override
        public boolean catchUp() {
            if (!thread.inLoop()) {
                return false;
            }
            if (usedByOtherThreads && !inbox.isEmpty()) {
                inbox.lookAhead(Lanes::file);
                while (oldest != null) {
                    oldest.run();
                }
            }
            return true;
        }

        @Override
        public void post(Runnable task) {
            queue.accept(task);
        }

        @Override
        public boolean send(Arrival arrival, Admission admission) {
            if (!usedByOtherThreads) {
                usedByOtherThreads = true;
            }
            return state.admits(admission) && inbox.enqueue(arrival);
        }

        @Override
        public boolean sendDelayed(Droppable arrival, Admission admission) {
            return delays.add(arrival, admission);
        }

        Filed append(Arrival arrival) {
            Filed filed = new Filed(this, arrival);
            if (newest == null) {
                oldest = filed;
            } else {
                newest.next = filed;
            }
            newest = filed;
            return filed;
        }
    }

    private static final class Hop implements Lane.Arrival {
        // The inbox publishes them, so they need not be final, which would cost each task a second fence.
        private OrderedLane lane;
        private Runnable task;

        Hop(OrderedLane lane, Runnable task) {
            this.lane = lane;
            this.task = task;
        }

        @Override
        public Lane lane() {
            return lane;
        }

        @Override
        public void run() {
            lane.post(task);
        }

        @Override
        public boolean dropped() {
            return Droppable.drop(task);
        }
    }

    /** Waits in both its lane and the inbox, and arrives by whichever comes first. It is then its lane's oldest. */
    private static final class Filed implements Droppable {
        private final OrderedLane lane;
        private Lane.@Nullable Arrival arrival;
        private @Nullable Filed next;

        Filed(OrderedLane lane, Lane.Arrival arrival) {
            this.lane = lane;
            this.arrival = arrival;
        }

        @Override
        public void run() {
            Lane.Arrival due = take();
            if (due != null) {
                due.run();
            }
        }

        @Override
        public boolean dropped() {
            Lane.Arrival due = take();
            return due == null || due.dropped();
        }

        private Lane.@Nullable Arrival take() {
            Lane.Arrival due = arrival;
            if (due != null) {
                arrival = null;
                lane.oldest = next;
                lane.newest = next == null ? null : lane.newest;
            }
            return due;
        }
    }
}
