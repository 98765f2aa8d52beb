package io.phaseloop.rxjava;

import io.phaseloop.spi.DemandRelay;
import io.phaseloop.spi.Worker;
import io.reactivex.rxjava3.core.FlowableSubscriber;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/** One subscription of {@code emitOn} on a {@code Flowable}. */
final class SubscriberRelay<T> extends DemandRelay<T> implements FlowableSubscriber<T>, Subscription {
    private final Subscriber<? super T> subscriber;
    private @Nullable Subscription source;

    SubscriberRelay(Subscriber<? super T> subscriber, Worker scheduler, int prefetch) {
        super(scheduler, prefetch);
        this.subscriber = subscriber;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        source = subscription;
        subscriber.onSubscribe(this);
        begin();
    }

    @Override
    protected void deliver(T value) {
        subscriber.onNext(value);
    }

    @Override
    protected void deliverEnd(@Nullable Throwable failure) {
        if (failure == null) {
            subscriber.onComplete();
        } else {
            subscriber.onError(failure);
        }
    }

    @Override
    protected void requestFromSource(long count) {
        Objects.requireNonNull(source).request(count);
    }

    @Override
    protected void cancelSource() {
        Objects.requireNonNull(source).cancel();
    }

    @Override
    protected Runnable onSchedule(Runnable task) {
        return RxJavaPlugins.onSchedule(task);
    }

    @Override
    protected void undeliverable(Throwable failure) {
        RxJavaPlugins.onError(failure);
    }
}
