package io.phaseloop.async;

import static java.util.Objects.requireNonNull;

import io.phaseloop.LoopClosedException;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Registration;
import io.phaseloop.internal.Failures;
import io.phaseloop.spi.CloseNotice;
import io.phaseloop.spi.SchedulerPort;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;

/**
 * Reads a publisher, one request for each {@code next()}, and keeps the loop alive while a reader waits.
 *
 * <p>A signal takes effect at once on the loop's thread, and in the poll phase from another. All pass through one queue,
 * so that one of the first kind cannot overtake one of the second.
 */
final class PublisherIterator<T> extends PushIterator<T> {
    private final SchedulerPort port;
    private final Queue<Runnable> signals = new ConcurrentLinkedQueue<>();
    private final Link link = new Link();
    private Registration closeNotice = () -> {};
    private @Nullable Registration hold;

    /** Requests from before the subscription. */
    private long owed;

    private boolean subscribed;
    private volatile Flow.@Nullable Subscription subscription;
    private volatile boolean detached;

    private PublisherIterator(PhaseLoop loop) {
        super(loop);
        this.port = SchedulerPort.of(loop);
    }

    /** Subscribes at once, for the calling thread's loop. */
    static <T> AsyncIterator<T> of(Flow.Publisher<? extends T> publisher) {
        PublisherIterator<T> iterator = new PublisherIterator<>(PhaseLoop.current());
        iterator.closeNotice = iterator.port.onClose(iterator.link);
        iterator.guard(() -> publisher.subscribe(iterator.link));
        return iterator;
    }

    @Override
    protected void wanted() {
        owed++;
        request();
        if (hold == null && hasReaders()) {
            hold = port.beginBridge("next() of a publisher", link);
        }
    }

    @Override
    protected void detach() {
        closeNotice.close();
        releaseHold();
        cancel();
    }

    private void request() {
        Flow.Subscription current = subscription;
        long count = owed;
        if (subscribed && current != null && count > 0) {
            owed = 0;
            guard(() -> current.request(count));
        }
    }

    private void cancel() {
        detached = true;
        Flow.Subscription current = subscription;
        subscription = null;
        if (current != null) {
            current.cancel();
        }
    }

    private void releaseHold() {
        if (hold != null && !hasReaders()) {
            hold.close();
            hold = null;
        }
    }

    /** A publisher must not throw. If one does, its reader hears of it. */
    private void guard(Runnable call) {
        try {
            call.run();
        } catch (Throwable failure) {
            end(Failures.unlessFatal(failure));
        }
    }

    private void signal(Runnable effect) {
        signals.add(effect);
        port.runOrDeliver(() -> {
            for (Runnable next = signals.poll(); next != null; next = signals.poll()) {
                next.run();
            }
        });
    }

    private final class Link implements Flow.Subscriber<T>, CloseNotice {
        @Override
        public void onSubscribe(Flow.Subscription offered) {
            requireNonNull(offered);
            if (subscription != null) {
                offered.cancel();
                return;
            }
            subscription = offered;
            if (detached) {
                cancel();
            }
            signal(() -> {
                subscribed = true;
                request();
            });
        }

        @Override
        public void onNext(T value) {
            requireNonNull(value);
            signal(() -> {
                push(value);
                releaseHold();
            });
        }

        @Override
        public void onError(Throwable failure) {
            finish(requireNonNull(failure));
        }

        @Override
        public void onComplete() {
            finish(null);
        }

        @Override
        public void drained() {
            end(port.closedException());
        }

        @Override
        public void ended(LoopClosedException why) {
            cancel();
        }

        /** A subscription that has ended is not cancelled. */
        private void finish(@Nullable Throwable failure) {
            subscription = null;
            signal(() -> end(failure));
        }
    }
}
