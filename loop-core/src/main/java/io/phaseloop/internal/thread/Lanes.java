package io.phaseloop.internal.thread;

import io.phaseloop.PerPhase;
import io.phaseloop.Phase;
import io.phaseloop.internal.Fields;
import io.phaseloop.spi.Admission;
import io.phaseloop.spi.Droppable;
import io.phaseloop.spi.Lane;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the lanes of one loop. Any thread. */
public final class Lanes {
    private static final VarHandle NEWEST =
            Fields.find(MethodHandles.lookup(), OrderedLane.class, "newest", Arrival.class);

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

    public Lane into(Phase phase) {
        return new OrderedLane(phase == Phase.POLL, queues.get(phase));
    }

    private final class OrderedLane implements Lane {
        private final boolean isPoll;
        private final Consumer<Runnable> queue;

        /** Links to the older ones. Those that have arrived are always the oldest. */
        private volatile @Nullable Arrival newest;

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
            return state.admits(admission) && enqueue(new Arrival(task, queue));
        }

        @Override
        public boolean catchUp() {
            if (!thread.inLoop()) {
                return false;
            }
            Arrival last = newest;
            if (last != null) {
                last.run();
            }
            return true;
        }

        @Override
        public void post(Runnable task) {
            queue.accept(task);
        }

        @Override
        public boolean send(Runnable arrival, Admission admission) {
            return state.admits(admission) && enqueue(new Arrival(arrival, null));
        }

        @Override
        public boolean sendDelayed(Droppable arrival, Admission admission) {
            return delays.add(arrival, admission);
        }

        private boolean enqueue(Arrival arrival) {
            do {
                arrival.older = newest;
            } while (!NEWEST.compareAndSet(this, arrival.older, arrival));
            // If the inbox refuses after the loop has caught up with it, it was accepted all the same.
            return inbox.enqueue(arrival) || arrival.task == null;
        }
    }

    /** Waits in both its lane and the inbox, and arrives by whichever comes first. The lane publishes its fields. */
    private static final class Arrival implements Droppable {
        /** Null once it has arrived. */
        private @Nullable Runnable task;

        /** Where the task goes, or null if it is run on arrival. */
        private final @Nullable Consumer<Runnable> queue;

        private @Nullable Arrival older;

        Arrival(Runnable task, @Nullable Consumer<Runnable> queue) {
            this.task = task;
            this.queue = queue;
        }

        @Override
        public void run() {
            if (older != null && older.task != null) {
                Deque<Arrival> earlier = new ArrayDeque<>();
                for (Arrival each = older; each != null && each.task != null; each = each.older) {
                    earlier.push(each);
                }
                earlier.forEach(Arrival::arrive);
            }
            arrive();
        }

        private void arrive() {
            Runnable due = take();
            if (due != null && queue != null) {
                queue.accept(due);
            } else if (due != null) {
                due.run();
            }
        }

        @Override
        public boolean dropped() {
            Runnable due = take();
            return due == null || Droppable.drop(due);
        }

        private @Nullable Runnable take() {
            Runnable due = task;
            if (due != null) {
                task = null;
                older = null;
            }
            return due;
        }
    }
}
