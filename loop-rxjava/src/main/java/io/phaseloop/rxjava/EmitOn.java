package io.phaseloop.rxjava;

import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;

/** The {@code emitOn} operator. Its subscriptions offer no queue, so no neighbour's work is fused across it. */
final class EmitOn<T> implements LoopTransformer<T> {
    private final RxScheduler scheduler;
    private final int prefetch;

    EmitOn(RxScheduler scheduler, int prefetch) {
        this.scheduler = scheduler;
        this.prefetch = prefetch;
    }

    @Override
    public Flowable<T> apply(Flowable<T> source) {
        return source.lift(subscriber -> new SubscriberRelay<T>(subscriber, scheduler.root(), prefetch));
    }

    @Override
    public Observable<T> apply(Observable<T> source) {
        return source.lift(observer -> new ObserverRelay.OfObservable<T>(observer, scheduler.root(), prefetch));
    }

    @Override
    public Maybe<T> apply(Maybe<T> source) {
        return source.lift(observer -> new ObserverRelay.OfMaybe<T>(observer, scheduler.root()));
    }

    @Override
    public Single<T> apply(Single<T> source) {
        return apply(source.toMaybe()).toSingle();
    }

    @Override
    public Completable apply(Completable source) {
        return apply(source.<T>toMaybe()).ignoreElement();
    }
}
