package io.phaseloop.rxjava;

import static io.phaseloop.spi.Arguments.required;

import io.phaseloop.LoopDriver;
import io.phaseloop.Registration;
import io.phaseloop.spi.TestKit;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.functions.Action;
import io.reactivex.rxjava3.observers.TestObserver;
import io.reactivex.rxjava3.subscribers.TestSubscriber;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * {@link TestObserver} on a loop's virtual clock, for the driver's thread. An observer's own {@code await} would block
 * the thread that has to run the loop. With {@code loop-test} present, an error that a library would only log meanwhile
 * is thrown.
 */
public final class RxTesting {
    private RxTesting() {}

    /** Subscribes, and advances the driver as {@link LoopDriver#await} does until the source has ended. */
    public static <T> TestSubscriber<T> awaitDone(LoopDriver driver, Flowable<T> source) {
        required(source, "awaitDone", "source");
        return await(driver, done -> source.doFinally(done).test());
    }

    /** Like {@link #awaitDone(LoopDriver, Flowable)}. */
    public static <T> TestObserver<T> awaitDone(LoopDriver driver, Observable<T> source) {
        required(source, "awaitDone", "source");
        return await(driver, done -> source.doFinally(done).test());
    }

    /** Like {@link #awaitDone(LoopDriver, Flowable)}. */
    public static <T> TestObserver<T> awaitDone(LoopDriver driver, Single<T> source) {
        return awaitDone(driver, required(source, "awaitDone", "source").toObservable());
    }

    /** Like {@link #awaitDone(LoopDriver, Flowable)}. */
    public static <T> TestObserver<T> awaitDone(LoopDriver driver, Maybe<T> source) {
        return awaitDone(driver, required(source, "awaitDone", "source").toObservable());
    }

    /** Like {@link #awaitDone(LoopDriver, Flowable)}. */
    public static TestObserver<Void> awaitDone(LoopDriver driver, Completable source) {
        return awaitDone(driver, required(source, "awaitDone", "source").<Void>toObservable());
    }

    private static <R> R await(LoopDriver driver, Function<Action, R> subscribe) {
        required(driver, "awaitDone", "driver");
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        Registration route = TestKit.find().routeErrorsTo(driver.loop());
        try (route) {
            R observer = subscribe.apply(() -> done.complete(true));
            driver.await(done);
            return observer;
        }
    }
}
