package io.phaseloop.spi;

import io.phaseloop.LoopClosedException;
import io.phaseloop.Phase;
import io.phaseloop.Registration;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.jctools.queues.atomic.SpscUnboundedAtomicArrayQueue;
import org.jspecify.annotations.Nullable;

/**
 * One subscription of {@code emitOn}: passes on each signal in a callback of its own, queued in a phase at the moment
 * of the signal. The source may signal from any thread, one signal at a time. Any thread may cancel.
 *
 * <p>Values wait in a queue, and the loop is given the same callback once for each, so a signal allocates nothing. The
 * callback that finds no value passes on the end.
 *
 * <p>After the cut it delivers what it holds, and fails. The loop refers to it only while a callback is queued.
 *
 * @param <T> the values
 */
public abstract class Relay<T> {
    private final Worker scheduler;
    private final SchedulerPort port;
    private final Lane lane;
    private final int chunkSize;
    private final CallContext subscribersContext;
    private final Callback callback = new Callback();

    /** Only who is inside may take from the queue, until the last signal has begun. */
    private final SignalGate gate = new SignalGate();

    /** Null while the source is running, then its failure if it has one. */
    private final AtomicReference<@Nullable Optional<Throwable>> end = new AtomicReference<>();

    private volatile @Nullable Queue<T> values;
    private volatile boolean finished;
    private volatile boolean cancelled;
    private volatile Registration closeNotice = () -> {};

    /** Where others wait for this relay to finish giving up. Guarded by the lock. */
    private @Nullable CutOrder turn;

    /** Made on the subscribing thread, whose {@linkplain CallContext context} the subscriber will see. */
    protected Relay(Worker scheduler, int usualBacklog) {
        this.scheduler = scheduler;
        this.port = scheduler.group.port;
        this.lane = port.newLane(scheduler.group.phase);
        this.subscribersContext = port.captureContext();
        // The queue goes round in one chunk for as long as two slots stay free.
        this.chunkSize = Math.min(usualBacklog, DemandRelay.DEFAULT_PREFETCH) + 2;
    }

    /** Gives the subscriber a value, in the phase. */
    protected abstract void deliver(T value);

    /** Gives the subscriber the end, with null for completion: in the phase, unless the loop has ended. */
    protected abstract void deliverEnd(@Nullable Throwable failure);

    /** Cancels the source. Called on any thread, perhaps twice. */
    protected abstract void cancelSource();

    /** Applies the library's schedule hook, on the signalling thread. */
    protected abstract Runnable onSchedule(Runnable task);

    /** Reports a failure that came after the end, on the signalling thread. */
    protected abstract void undeliverable(Throwable failure);

    /** Lets go of a value that will not be delivered. Called on any thread. */
    protected void discard(T value) {}

    /** To be called once the subscriber's {@code onSubscribe} has returned. */
    protected void begin() {
        closeNotice = port.onClose(callback);
        if (finished) {
            closeNotice.close();
        }
    }

    /** The source has a value. */
    public final void onNext(T value) {
        if (end.get() != null || cancelled) {
            discard(value);
        } else if (isRefused()) {
            discard(value);
            cutShort(refusal());
        } else {
            queue().offer(value);
            post();
        }
    }

    /** The source has failed. */
    public final void onError(Throwable failure) {
        if (!endWith(failure) && !cancelled) {
            undeliverable(failure);
        }
    }

    /** The source has completed. */
    public final void onComplete() {
        endWith(isRefused() ? refusal() : null);
    }

    /** Cancels the source, and discards what is waiting. */
    public final void cancel() {
        if (!cancelled) {
            cancelled = true;
            cancelSource();
            stop(null);
        }
    }

    /** Whether the subscriber will hear no more. */
    public final boolean isOver() {
        return gate.isClosed();
    }

    /** Loop thread only. The subscriber has had a value. */
    void delivered() {}

    /** Cancels the source, and queues the failure behind the values that are waiting. */
    final void cutShort(Throwable failure) {
        if (endWith(failure)) {
            cancelSource();
        }
    }

    /**
     * Loop thread only. Fails behind what it holds. Returns whether it will call {@code order} when it has. Nobody waits
     * for a lone failure in the timers phase, since thousands would take a millisecond each.
     */
    final boolean giveUp(CutOrder order) {
        Queue<T> queue = values;
        boolean isAwaited = scheduler.group.phase != Phase.TIMERS || (queue != null && !queue.isEmpty());
        cutShort(port.closedException());
        return isAwaited && takeTurn(order);
    }

    private synchronized boolean takeTurn(CutOrder order) {
        turn = finished ? null : order;
        return turn != null;
    }

    private synchronized void passTurn() {
        if (turn != null) {
            port.deliver(turn::next);
        }
    }

    private boolean isRefused() {
        return scheduler.isDisposed() || scheduler.isDraining();
    }

    private RejectedExecutionException refusal() {
        return new RejectedExecutionException("emitOn() cannot go on, because its " + scheduler
                + " has been disposed. Dispose of subscriptions before their scheduler.");
    }

    private Queue<T> queue() {
        Queue<T> queue = values;
        if (queue == null) {
            queue = new SpscUnboundedAtomicArrayQueue<>(chunkSize);
            values = queue;
        }
        return queue;
    }

    private boolean endWith(@Nullable Throwable failure) {
        boolean first = end.compareAndSet(null, Optional.ofNullable(failure));
        if (first && !cancelled) {
            post();
        }
        return first;
    }

    /** Only a loop that is ending refuses, and its notice tells the subscriber. */
    private void post() {
        lane.offer(port.observe("emitOn", onSchedule(callback)), Admission.ALWAYS);
        if (finished) {
            discardWaiting();
        }
    }

    private void deliverNext() {
        if (!gate.enter()) {
            return;
        }
        Queue<T> queue = values;
        T value = queue == null ? null : queue.poll();
        try {
            if (value == null) {
                stop(sourceFailure());
                return;
            }
            deliverInContext(value);
        } catch (Throwable failure) {
            cancel();
            throw failure;
        } finally {
            gate.leave();
        }
        delivered();
    }

    private void deliverInContext(T value) {
        if (subscribersContext.isEmpty()) {
            deliver(value);
        } else {
            subscribersContext.run(() -> deliver(value));
        }
    }

    private @Nullable Throwable sourceFailure() {
        Optional<Throwable> outcome = end.get();
        return outcome == null ? null : outcome.orElse(null);
    }

    /** Finishes now or, if a value is being delivered, leaves that to its callback. */
    private void stop(@Nullable Throwable failure) {
        gate.close(() -> finish(failure));
    }

    private void finish(@Nullable Throwable failure) {
        finished = true;
        closeNotice.close();
        passTurn();
        discardWaiting();
        if (!cancelled) {
            subscribersContext.run(() -> deliverEnd(failure));
        }
    }

    /** Once finished, the source's thread and the one that finished may both come to take from the queue. */
    private void discardWaiting() {
        Queue<T> queue = values;
        if (queue != null) {
            for (T value = take(queue); value != null; value = take(queue)) {
                discard(value);
            }
        }
    }

    private synchronized @Nullable T take(Queue<T> queue) {
        return queue.poll();
    }

    private final class Callback implements Runnable, CloseNotice {
        @Override
        public void run() {
            deliverNext();
        }

        @Override
        public void drained() {
            port.attachment(CutOrder.class, loop -> new CutOrder()).add(Relay.this);
        }

        @Override
        public void ended(LoopClosedException why) {
            LoopClosedException failure = withSourceFailure(why);
            cancelSource();
            stop(failure);
        }

        /** All the loop's waiters share {@code why}, so it must not carry this source's failure, and may itself be that. */
        private LoopClosedException withSourceFailure(LoopClosedException why) {
            Throwable overtaken = sourceFailure();
            if (overtaken == null || why.equals(overtaken)) {
                return why;
            }
            LoopClosedException own = port.closedException();
            own.addSuppressed(overtaken);
            return own;
        }
    }
}
