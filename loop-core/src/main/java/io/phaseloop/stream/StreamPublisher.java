package io.phaseloop.stream;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.LoopClosedException;
import io.phaseloop.LoopPort;
import io.phaseloop.Settled;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Turns a subscriber's demand into a stream's flow. It holds no data: without demand the stream is simply paused.
 *
 * <p>Any thread may subscribe, request and cancel. The loop's thread sends the data, but the news that the loop has
 * ended can come on any thread, even during {@code onSubscribe} or {@code onNext}. So whoever signals holds the
 * {@link #turn}, and a last signal that finds it taken is sent by the holder afterwards.
 */
final class StreamPublisher implements Flow.Publisher<byte[]> {
    private final ByteStream stream;
    private final LoopPort port;
    private final Link link = new Link();
    private final AtomicBoolean taken = new AtomicBoolean();
    private final AtomicBoolean opened = new AtomicBoolean();
    private final AtomicLong demand = new AtomicLong();
    private final AtomicReference<@Nullable Settled<?>> last = new AtomicReference<>();

    /** How many hold or want the right to signal. The subscription holds it until it is opened on the loop. */
    private final AtomicInteger turn = new AtomicInteger(1);

    /** Null before the subscription, and after a cancellation or the last signal. */
    private volatile Flow.@Nullable Subscriber<? super byte[]> subscriber;

    StreamPublisher(ByteStream stream, LoopPort port) {
        this.stream = stream;
        this.port = port;
    }

    @Override
    public void subscribe(Flow.Subscriber<? super byte[]> newcomer) {
        required(newcomer, "subscribe", "subscriber");
        if (!taken.compareAndSet(false, true)) {
            newcomer.onSubscribe(new Refused());
            newcomer.onError(new IllegalStateException(stream
                    + " has had its one subscriber. To have more, share that subscription, or open another stream."));
            return;
        }
        subscriber = newcomer;
        try {
            newcomer.onSubscribe(link);
        } catch (RuntimeException | Error broken) {
            link.cancel();
            throw broken;
        }
        if (port.addCloseNotice(link)) {
            port.runOrDeliver(this::openOnLoop);
        } else {
            link.ended(port.closedException());
        }
    }

    /** Loop thread only. */
    boolean hasDemand() {
        return demand.get() > 0 && turn.get() == 0 && subscriber != null;
    }

    /** Loop thread only, when there is demand. */
    void next(byte[] chunk) {
        Flow.Subscriber<? super byte[]> target = subscriber;
        if (target == null || !turn.compareAndSet(0, 1)) {
            return;
        }
        if (demand.get() != Long.MAX_VALUE) {
            demand.decrementAndGet();
        }
        try {
            target.onNext(chunk);
        } catch (Throwable broken) {
            link.cancel();
            port.reportUncaught(broken);
        }
        endTurn();
    }

    /** Any thread. The first outcome is the last signal. */
    void finish(Settled<?> outcome) {
        if (last.compareAndSet(null, outcome) && turn.getAndIncrement() == 0) {
            signalLast();
        }
    }

    private void openOnLoop() {
        open(stream.outcome());
        if (subscriber == null) {
            port.removeCloseNotice(link);
        } else if (!stream.isDestroyed()) {
            stream.subscribed();
            stream.queueFlow();
        }
    }

    private void open(@Nullable Settled<?> outcome) {
        if (outcome != null) {
            finish(outcome);
        }
        if (opened.compareAndSet(false, true)) {
            endTurn();
        }
    }

    private void endTurn() {
        if (turn.decrementAndGet() != 0) {
            signalLast();
        }
    }

    private void signalLast() {
        Flow.Subscriber<? super byte[]> target = subscriber;
        detach();
        if (target != null && last.get() instanceof Settled.Rejected<?> rejected) {
            target.onError(rejected.reason());
        } else if (target != null) {
            target.onComplete();
        }
    }

    private void detach() {
        subscriber = null;
        port.removeCloseNotice(link);
    }

    private static long saturatedSum(long a, long b) {
        return a + b < 0 ? Long.MAX_VALUE : a + b;
    }

    private final class Link implements Flow.Subscription, LoopPort.CloseNotice {
        @Override
        public void request(long count) {
            if (subscriber == null) {
                return;
            }
            if (count <= 0) {
                Throwable misuse = new IllegalArgumentException("request() was given " + count
                        + ". Reactive Streams rule 3.9 forbids a non-positive subscription request.");
                port.runOrDeliver(() -> {
                    stream.destroy();
                    finish(new Settled.Rejected<>(misuse));
                });
            } else if (demand.getAndAccumulate(count, StreamPublisher::saturatedSum) == 0) {
                port.runOrDeliver(stream::queueFlow);
            }
        }

        @Override
        public void cancel() {
            // After the last signal it does nothing, so a socket whose data has ended can still write its answer.
            if (subscriber != null) {
                detach();
                stream.destroy();
            }
        }

        @Override
        public void ended(LoopClosedException why) {
            Settled<?> outcome = stream.outcome();
            open(outcome == null ? new Settled.Rejected<>(why) : outcome);
        }
    }

    private static final class Refused implements Flow.Subscription {
        @Override
        public void request(long count) {}

        @Override
        public void cancel() {}
    }
}
