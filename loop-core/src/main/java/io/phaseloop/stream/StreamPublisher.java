package io.phaseloop.stream;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.LoopClosedException;
import io.phaseloop.Registration;
import io.phaseloop.Settled;
import io.phaseloop.spi.Arguments;
import io.phaseloop.spi.CloseNotice;
import io.phaseloop.spi.Demand;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.spi.SignalGate;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Turns a subscriber's demand into a stream's flow. It holds no data: without demand the stream is simply paused.
 *
 * <p>Any thread may subscribe, request and cancel. The loop's thread sends the data, but the news that the loop has
 * ended can come on any thread, even during {@code onSubscribe} or {@code onNext}. A {@link SignalGate} keeps them
 * apart.
 */
final class StreamPublisher implements Flow.Publisher<byte[]> {
    private final ByteStream stream;
    private final LoopPort port;
    private volatile Registration closeNotice = () -> {};
    private final Link link = new Link();
    private final AtomicBoolean taken = new AtomicBoolean();
    private final AtomicBoolean opened = new AtomicBoolean();
    private final Demand demand = new Demand();

    /** Occupied until the subscription has been opened on the loop, so that an earlier outcome waits for it. */
    private final SignalGate gate = new SignalGate();

    /** Null before the subscription, and after a cancellation or the last signal. */
    private volatile Flow.@Nullable Subscriber<? super byte[]> subscriber;

    StreamPublisher(ByteStream stream, LoopPort port) {
        this.stream = stream;
        this.port = port;
        gate.enter();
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
        closeNotice = port.onClose(link);
        port.runOrDeliver(this::openOnLoop);
    }

    /** Loop thread only. */
    boolean hasDemand() {
        return demand.outstanding() > 0 && gate.isFree() && subscriber != null;
    }

    /** Loop thread only, when there is demand. */
    void next(byte[] chunk) {
        Flow.Subscriber<? super byte[]> target = subscriber;
        if (target == null || !gate.enter()) {
            return;
        }
        demand.take(1);
        try {
            target.onNext(chunk);
        } catch (Throwable broken) {
            link.cancel();
            port.reportUncaught(broken);
        }
        gate.leave();
    }

    /** Any thread. The first outcome is the last signal. */
    void finish(Settled<?> outcome) {
        gate.close(() -> signalLast(outcome));
    }

    private void openOnLoop() {
        open(stream.outcome());
        if (subscriber == null) {
            closeNotice.close();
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
            gate.leave();
        }
    }

    private void signalLast(Settled<?> outcome) {
        Flow.Subscriber<? super byte[]> target = subscriber;
        detach();
        if (target != null && outcome instanceof Settled.Rejected<?> rejected) {
            target.onError(rejected.reason());
        } else if (target != null) {
            target.onComplete();
        }
    }

    private void detach() {
        subscriber = null;
        closeNotice.close();
    }

    private final class Link implements Flow.Subscription, CloseNotice {
        @Override
        public void request(long count) {
            if (subscriber == null) {
                return;
            }
            if (count <= 0) {
                Throwable misuse = Arguments.badRequest(count);
                port.runOrDeliver(() -> {
                    stream.destroy();
                    finish(new Settled.Rejected<>(misuse));
                });
            } else if (demand.add(count)) {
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
