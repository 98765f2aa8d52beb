package io.phaseloop.spi.events;

import io.phaseloop.LoopClosedException;
import io.phaseloop.Registration;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import io.phaseloop.spi.Arguments;
import io.phaseloop.spi.CloseNotice;
import io.phaseloop.spi.Demand;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.spi.SignalGate;
import io.phaseloop.spi.events.EventPublisher.Buffering;
import io.phaseloop.spi.events.EventPublisher.Overflow;
import io.phaseloop.stream.LoopStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One subscription of an {@link EventPublisher}. The loop's thread listens and delivers. A cancellation or the end of
 * the loop may come on another, so the buffer is touched only inside the gate, or by the last signal.
 */
final class EventSubscription<T> implements Flow.Subscription, CloseNotice {
    private final EventPublisher<T> source;
    private final Flow.Subscriber<? super T> subscriber;
    private final Consumer<? super T> discard;
    private final LoopPort port;
    private final SignalGate gate = new SignalGate();
    private final Demand demand = new Demand();
    private final Queue<T> waiting = new ArrayDeque<>();

    // Loop thread only.
    private final List<Registration> listeners = new ArrayList<>();
    private long heard;
    private boolean delivering;

    private volatile Registration closeNotice = () -> {};
    private volatile boolean listened;

    /** The emitter has no more to say. The failure, if there is one, is written first. */
    private volatile boolean exhausted;

    private volatile @Nullable Throwable failure;

    EventSubscription(EventPublisher<T> source, Flow.Subscriber<? super T> subscriber, Consumer<? super T> discard) {
        this.source = source;
        this.subscriber = subscriber;
        this.discard = discard;
        this.port = LoopPort.of(source.emitter.loop());
    }

    void begin() {
        gate.enter();
        try {
            subscriber.onSubscribe(this);
        } finally {
            gate.leave();
        }
        closeNotice = port.onClose(this);
        if (gate.isClosed()) {
            closeNotice.close();
        } else {
            port.runOrDeliver(this::listen);
        }
    }

    @Override
    public void request(long count) {
        port.runOrDeliver(() -> {
            if (count <= 0) {
                finish(() -> subscriber.onError(Arguments.badRequest(count)));
            } else {
                demand.add(count);
                deliver(null);
            }
        });
    }

    @Override
    public void cancel() {
        finish(() -> {});
    }

    @Override
    public void cut(LoopClosedException why) {
        giveUp(why, false);
    }

    @Override
    public void drained() {
        giveUp(port.closedException(), !port.isClosing());
    }

    @Override
    public void ended(LoopClosedException why) {
        giveUp(why, why.getCause() == null && listened);
    }

    /** The event comes first, so that one which also ends the subscription is delivered. */
    private void listen() {
        if (gate.isClosed()) {
            return;
        }
        listened = true;
        EventEmitter emitter = source.emitter;
        listeners.add(emitter.on(source.event, value -> hear(source.elements.of(value, heard++))));
        if (source.until != null) {
            completeAt(source.until);
        }
        if (!Event.ERROR.equals(source.event)) {
            listeners.add(emitter.on(Event.ERROR, this::exhaust));
        }
        if (emitter instanceof LoopStream stream) {
            completeAt(LoopStream.CLOSE);
            if (stream.isClosed()) {
                exhaust(null);
            }
        }
    }

    private void completeAt(Event<?> ending) {
        listeners.add(source.emitter.on(ending, value -> exhaust(null)));
    }

    private void hear(@Nullable T value) {
        if (value == null) {
            exhaust(new NullPointerException("The \"" + source.event + "\" event was emitted with no value, which a"
                    + " stream cannot carry. Use occurrences()."));
        } else {
            deliver(value);
        }
    }

    /** Queues the end behind the waiting events. The first outcome stands. */
    private void exhaust(@Nullable Throwable cause) {
        if (!exhausted) {
            failure = cause;
            exhausted = true;
            stopListening();
            deliver(null);
        }
    }

    /** Buffers the newcomer, and sends what there is demand for. Inside {@code onNext}, it leaves that to the outer call. */
    private void deliver(@Nullable T newcomer) {
        if (delivering) {
            buffer(newcomer);
        } else if (gate.enter()) {
            delivering = true;
            try {
                buffer(newcomer);
                flush();
            } finally {
                delivering = false;
                gate.leave();
            }
        } else if (newcomer != null) {
            discard.accept(newcomer);
        }
    }

    private void buffer(@Nullable T value) {
        if (value == null) {
            return;
        }
        Buffering buffering = source.buffering;
        if (exhausted) {
            discard.accept(value);
        } else if (waiting.size() - demand.outstanding() < buffering.capacity()) {
            waiting.add(value);
        } else if (buffering.overflow() == Overflow.DROP_OLDEST) {
            waiting.add(value);
            discard.accept(waiting.remove());
        } else {
            discard.accept(value);
            if (buffering.overflow() == Overflow.ERROR) {
                exhaust(buffering
                        .overflowError()
                        .apply("More than " + buffering.capacity() + " \"" + source.event + "\" event(s) are waiting"
                                + " for demand. Request sooner, raise the capacity, or choose to drop events."));
            }
        }
    }

    private void flush() {
        while (!waiting.isEmpty() && !gate.isClosed() && demand.take(1) == 1) {
            subscriber.onNext(waiting.remove());
        }
        if (exhausted && waiting.isEmpty()) {
            finish(() -> signalEnd(failure));
        }
    }

    /** No more events will come, and no more demand will be heard. Losing some is never a completion. */
    private void giveUp(LoopClosedException why, boolean ranDry) {
        gate.close(() -> {
            Throwable own = failure;
            boolean completes = ranDry && waiting.isEmpty();
            release();
            signalEnd(own != null || completes ? own : why);
        });
    }

    private void finish(Runnable lastSignal) {
        gate.close(() -> {
            release();
            lastSignal.run();
        });
    }

    private void release() {
        closeNotice.close();
        port.runOrDeliver(this::stopListening);
        for (T value = waiting.poll(); value != null; value = waiting.poll()) {
            discard.accept(value);
        }
    }

    private void signalEnd(@Nullable Throwable cause) {
        if (cause == null) {
            subscriber.onComplete();
        } else {
            subscriber.onError(cause);
        }
    }

    private void stopListening() {
        listeners.forEach(Registration::close);
        listeners.clear();
    }
}
