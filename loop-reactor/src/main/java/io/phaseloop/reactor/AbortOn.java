package io.phaseloop.reactor;

import io.phaseloop.AbortException;
import io.phaseloop.AbortSignal;
import io.phaseloop.Registration;
import io.phaseloop.spi.AbortWatch;
import io.phaseloop.spi.SignalGate;
import java.util.function.Function;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoOperator;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** The {@code abortOn} operator. {@code takeUntilOther} would not discard a value that races with the abort. */
final class AbortOn<T> implements Function<Publisher<T>, Publisher<T>> {
    private final AbortSignal signal;

    AbortOn(AbortSignal signal) {
        this.signal = signal;
    }

    @Override
    public Publisher<T> apply(Publisher<T> upstream) {
        if (upstream instanceof Mono<T> mono) {
            return new MonoOperator<T, T>(mono) {
                @Override
                public void subscribe(CoreSubscriber<? super T> subscriber) {
                    guard(source, subscriber, true);
                }
            };
        }
        return new FluxOperator<T, T>(Flux.from(upstream)) {
            @Override
            public void subscribe(CoreSubscriber<? super T> subscriber) {
                guard(source, subscriber, false);
            }
        };
    }

    private void guard(Publisher<? extends T> source, CoreSubscriber<? super T> subscriber, boolean isMono) {
        Guard<T> guard = new Guard<>(subscriber, isMono);
        subscriber.onSubscribe(guard);
        if (guard.watch(signal)) {
            source.subscribe(guard);
        }
    }

    private static final class Guard<T> extends Operators.DeferredSubscription implements CoreSubscriber<T> {
        private final CoreSubscriber<? super T> subscriber;
        private final boolean isMono;
        private final SignalGate gate = new SignalGate();
        private volatile Registration watch = () -> {};
        private boolean hadValue;

        Guard(CoreSubscriber<? super T> subscriber, boolean isMono) {
            this.subscriber = subscriber;
            this.isMono = isMono;
        }

        /** Returns whether the source is still wanted. */
        boolean watch(AbortSignal signal) {
            watch = AbortWatch.listen(signal, this::abort);
            if (gate.isClosed()) {
                watch.close();
            }
            return !gate.isClosed();
        }

        @Override
        public Context currentContext() {
            return subscriber.currentContext();
        }

        @Override
        public void onSubscribe(Subscription subscription) {
            set(subscription);
        }

        @Override
        public void onNext(T value) {
            if (gate.enter()) {
                try {
                    hadValue = true;
                    subscriber.onNext(value);
                } finally {
                    gate.leave();
                }
            } else if (gate.isClosed()) {
                Operators.onDiscard(value, currentContext());
            } else {
                // The source has been called back from inside its own onNext.
                subscriber.onNext(value);
            }
        }

        @Override
        public void onError(Throwable failure) {
            end(() -> subscriber.onError(failure));
        }

        @Override
        public void onComplete() {
            end(subscriber::onComplete);
        }

        @Override
        public void cancel() {
            end(() -> {});
            super.cancel();
        }

        private void abort(AbortException why) {
            end(() -> {
                super.cancel();
                if (isMono && hadValue) {
                    subscriber.onComplete();
                } else {
                    subscriber.onError(why);
                }
            });
        }

        private void end(Runnable lastSignal) {
            gate.close(lastSignal);
            watch.close();
        }
    }
}
