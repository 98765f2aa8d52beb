package io.phaseloop.async;

import static java.util.Objects.requireNonNull;

import io.phaseloop.AbortSignal;
import io.phaseloop.KeepAlive;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Resolvers;
import io.phaseloop.internal.Failures;
import io.phaseloop.spi.Arguments;
import io.phaseloop.spi.CallContext;
import io.phaseloop.spi.Demand;
import io.phaseloop.spi.PromiseCall;
import io.phaseloop.spi.SchedulerPort;
import io.phaseloop.spi.SignalGate;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads an iterable for a subscriber, one {@code next()} for each value that it has requested.
 *
 * <p>The whole reading is one {@link PromiseCall}, which brings it to the loop and tells it of a cancellation or of the
 * loop's end. Any thread may request and cancel; the rest happens on the loop's.
 */
final class IteratorSubscription<T> implements Flow.Subscription {
    private final PhaseLoop loop;
    private final SchedulerPort port;
    private final AsyncIterable<? extends T> source;
    private final Consumer<? super T> discard;
    private final CallContext context;
    private final PromiseCall call;
    private final Demand demand = new Demand();
    private final SignalGate gate = new SignalGate();

    /** Null after a cancellation or the last signal. */
    private volatile Flow.@Nullable Subscriber<? super T> subscriber;

    /** Null unless the reading is under way. */
    private @Nullable Reading reading;

    private IteratorSubscription(
            PhaseLoop loop,
            AsyncIterable<? extends T> source,
            Flow.Subscriber<? super T> subscriber,
            Consumer<? super T> discard) {
        this.loop = loop;
        this.port = SchedulerPort.of(loop);
        this.source = source;
        this.discard = discard;
        this.subscriber = subscriber;
        this.context = port.captureContext();
        this.call = port.newCall(this::read, ended -> finish(null), this::finish, ended -> {});
    }

    static <T> void start(
            PhaseLoop loop,
            AsyncIterable<? extends T> source,
            Flow.Subscriber<? super T> subscriber,
            Consumer<? super T> discard) {
        IteratorSubscription<T> subscription = new IteratorSubscription<>(loop, source, subscriber, discard);
        subscriber.onSubscribe(subscription);
        subscription.call.start();
    }

    @Override
    public void request(long count) {
        if (count <= 0) {
            finish(Arguments.badRequest(count));
            call.cancel();
        } else if (demand.add(count)) {
            port.runOrDeliver(() -> context.run(() -> {
                if (reading != null) {
                    reading.proceed();
                }
            }));
        }
    }

    @Override
    public void cancel() {
        subscriber = null;
        call.cancel();
    }

    private Promise<Boolean> read(AbortSignal signal) {
        signal.throwIfAborted();
        Reading begun = new Reading(source.asyncIterator());
        reading = begun;
        signal.onAbort(reason -> port.runOrDeliver(() -> begun.abandon(reason)));
        begun.proceed();
        return begun.end.promise();
    }

    private void finish(@Nullable Throwable failure) {
        gate.close(() -> {
            Flow.Subscriber<? super T> target = subscriber;
            subscriber = null;
            if (target != null && failure != null) {
                target.onError(failure);
            } else if (target != null) {
                target.onComplete();
            }
        });
    }

    private final class Reading {
        private final AsyncIterator<? extends T> iterator;
        private final Resolvers<Boolean> end = loop.withResolvers();

        /** Held while the subscriber, which may be on another thread, has yet to ask. */
        private @Nullable KeepAlive awaitingDemand;

        private boolean busy;

        Reading(AsyncIterator<? extends T> iterator) {
            this.iterator = iterator;
        }

        void proceed() {
            if (busy || reading == null || subscriber == null) {
                return;
            }
            busy = demand.take(1) == 1;
            holdLoop(!busy);
            if (busy) {
                try {
                    iterator.next().thenAccept(this::receive, this::fail);
                } catch (Throwable failure) {
                    fail(Failures.unlessFatal(failure));
                }
            }
        }

        void abandon(Throwable reason) {
            if (reading != null) {
                fail(reason);
                iterator.close();
            }
        }

        private void receive(Next<? extends T> next) {
            if (next.done()) {
                stop();
                end.resolve(true);
            } else if (next.value() == null) {
                abandon(new NullPointerException("The source gave null, which a publisher cannot send."));
            } else {
                send(requireNonNull(next.value()));
                busy = false;
                proceed();
            }
        }

        private void send(T value) {
            Flow.Subscriber<? super T> target = subscriber;
            if (reading != null && target != null && gate.enter()) {
                try {
                    target.onNext(value);
                } catch (Throwable broken) {
                    cancel();
                    port.reportUncaught(broken);
                }
                gate.leave();
            } else {
                discard.accept(value);
            }
        }

        private void fail(Throwable failure) {
            stop();
            end.reject(failure);
        }

        private void stop() {
            reading = null;
            holdLoop(false);
        }

        private void holdLoop(boolean hold) {
            if (hold && awaitingDemand == null) {
                awaitingDemand = loop.keepAlive("subscription to an async iterator");
            } else if (!hold && awaitingDemand != null) {
                awaitingDemand.close();
                awaitingDemand = null;
            }
        }
    }
}
