package io.phaseloop.rxjava;

import io.phaseloop.spi.Relay;
import io.phaseloop.spi.Worker;
import io.reactivex.rxjava3.core.MaybeObserver;
import io.reactivex.rxjava3.core.Observer;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import org.jspecify.annotations.Nullable;

/** One subscription of {@code emitOn} on a type that has no demand. */
abstract class ObserverRelay<T> extends Relay<T> implements Disposable {
    private Disposable source = Disposable.disposed();

    ObserverRelay(Worker scheduler, int usualBacklog) {
        super(scheduler, usualBacklog);
    }

    /** Calls the observer's {@code onSubscribe}. */
    abstract void callOnSubscribe();

    public final void onSubscribe(Disposable subscription) {
        source = subscription;
        callOnSubscribe();
        begin();
    }

    @Override
    public final void dispose() {
        cancel();
    }

    @Override
    public final boolean isDisposed() {
        return isOver();
    }

    @Override
    protected final void cancelSource() {
        source.dispose();
    }

    @Override
    protected final Runnable onSchedule(Runnable task) {
        return RxJavaPlugins.onSchedule(task);
    }

    @Override
    protected final void undeliverable(Throwable failure) {
        RxJavaPlugins.onError(failure);
    }

    static final class OfObservable<T> extends ObserverRelay<T> implements Observer<T> {
        private final Observer<? super T> observer;

        OfObservable(Observer<? super T> observer, Worker scheduler, int usualBacklog) {
            super(scheduler, usualBacklog);
            this.observer = observer;
        }

        @Override
        void callOnSubscribe() {
            observer.onSubscribe(this);
        }

        @Override
        protected void deliver(T value) {
            observer.onNext(value);
        }

        @Override
        protected void deliverEnd(@Nullable Throwable failure) {
            if (failure == null) {
                observer.onComplete();
            } else {
                observer.onError(failure);
            }
        }
    }

    /** Success is one signal, so the value travels with the end and needs no queue. */
    static final class OfMaybe<T> extends ObserverRelay<T> implements MaybeObserver<T> {
        private final MaybeObserver<? super T> observer;
        private @Nullable T success;

        OfMaybe(MaybeObserver<? super T> observer, Worker scheduler) {
            super(scheduler, 0);
            this.observer = observer;
        }

        @Override
        void callOnSubscribe() {
            observer.onSubscribe(this);
        }

        @Override
        public void onSuccess(T value) {
            success = value;
            onComplete();
        }

        @Override
        protected void deliver(T value) {
            observer.onSuccess(value);
        }

        @Override
        protected void deliverEnd(@Nullable Throwable failure) {
            if (failure != null) {
                observer.onError(failure);
            } else if (success != null) {
                deliver(success);
            } else {
                observer.onComplete();
            }
        }
    }
}
