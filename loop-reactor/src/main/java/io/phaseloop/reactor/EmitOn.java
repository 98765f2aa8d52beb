package io.phaseloop.reactor;

import io.phaseloop.spi.DemandRelay;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.FluxOperator;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoOperator;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/** The {@code emitOn} operator. It is not {@code Fuseable}, so no neighbour's work moves across it. */
final class EmitOn<T> implements Function<Publisher<T>, Publisher<T>> {
    private final ReactorScheduler scheduler;
    private final int prefetch;

    EmitOn(ReactorScheduler scheduler, int prefetch) {
        this.scheduler = scheduler;
        this.prefetch = prefetch;
    }

    @Override
    public Publisher<T> apply(Publisher<T> source) {
        return source instanceof Mono<T> mono ? new MonoEmitOn(mono) : new FluxEmitOn(Flux.from(source));
    }

    private final class FluxEmitOn extends FluxOperator<T, T> {
        FluxEmitOn(Flux<T> source) {
            super(source);
        }

        @Override
        public void subscribe(CoreSubscriber<? super T> subscriber) {
            source.subscribe(new SubscriberRelay<T>(subscriber, scheduler, prefetch, false));
        }

        @Override
        @SuppressWarnings("rawtypes") // As Reactor declares it.
        public @Nullable Object scanUnsafe(Attr key) {
            return Scans.ofHop(scheduler, key, super::scanUnsafe);
        }

        @Override
        public int getPrefetch() {
            return prefetch;
        }
    }

    private final class MonoEmitOn extends MonoOperator<T, T> {
        MonoEmitOn(Mono<T> source) {
            super(source);
        }

        @Override
        public void subscribe(CoreSubscriber<? super T> subscriber) {
            source.subscribe(new SubscriberRelay<T>(subscriber, scheduler, 2, true));
        }

        @Override
        @SuppressWarnings("rawtypes") // As Reactor declares it.
        public @Nullable Object scanUnsafe(Attr key) {
            return Scans.ofHop(scheduler, key, super::scanUnsafe);
        }
    }

    private static final class SubscriberRelay<T> extends DemandRelay<T> implements CoreSubscriber<T>, Subscription {
        private final CoreSubscriber<? super T> subscriber;
        private final boolean isMono;
        private Subscription source = Operators.emptySubscription();
        private boolean monoHadValue;

        SubscriberRelay(
                CoreSubscriber<? super T> subscriber, ReactorScheduler scheduler, int prefetch, boolean isMono) {
            super(scheduler.root, prefetch);
            this.isMono = isMono;
            this.subscriber = subscriber;
        }

        @Override
        public Context currentContext() {
            return subscriber.currentContext();
        }

        @Override
        public void onSubscribe(Subscription subscription) {
            source = subscription;
            subscriber.onSubscribe(this);
            begin();
        }

        @Override
        protected void deliver(T value) {
            if (isMono) {
                monoHadValue = true;
            }
            subscriber.onNext(value);
        }

        @Override
        protected void deliverEnd(@Nullable Throwable failure) {
            // A Mono that has given its value has succeeded, whatever happens to the loop afterwards.
            if (failure == null || monoHadValue) {
                subscriber.onComplete();
            } else {
                subscriber.onError(failure);
            }
        }

        @Override
        protected void requestFromSource(long count) {
            source.request(count);
        }

        @Override
        protected void cancelSource() {
            source.cancel();
        }

        @Override
        protected Runnable onSchedule(Runnable task) {
            return Schedulers.onSchedule(task);
        }

        @Override
        protected void undeliverable(Throwable failure) {
            Operators.onErrorDropped(failure, currentContext());
        }

        @Override
        protected void discard(T value) {
            Operators.onDiscard(value, currentContext());
        }
    }
}
