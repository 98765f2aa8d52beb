package io.phaseloop.rxjava;

import io.phaseloop.AbortSignal;
import io.phaseloop.spi.AbortWatch;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;

/** The {@code abortOn} operator. {@code takeUntil} alone would subscribe to the source of an aborted signal. */
final class AbortOn<T> implements LoopTransformer<T> {
    private final AbortSignal signal;
    private final Completable abort;

    AbortOn(AbortSignal signal) {
        this.signal = signal;
        this.abort = Completable.create(
                emitter -> emitter.setCancellable(AbortWatch.listen(signal, emitter::tryOnError)::close));
    }

    @Override
    public Flowable<T> apply(Flowable<T> source) {
        return Flowable.defer(() -> signal.aborted() ? abort.toFlowable() : source.takeUntil(abort.toFlowable()));
    }

    @Override
    public Observable<T> apply(Observable<T> source) {
        return Observable.defer(() -> signal.aborted() ? abort.toObservable() : source.takeUntil(abort.toObservable()));
    }

    @Override
    public Maybe<T> apply(Maybe<T> source) {
        return Maybe.defer(() -> signal.aborted() ? abort.toMaybe() : source.takeUntil(abort.toMaybe()));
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
