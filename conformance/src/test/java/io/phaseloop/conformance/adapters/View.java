package io.phaseloop.conformance.adapters;

import io.phaseloop.Registration;
import io.reactivex.rxjava3.core.Flowable;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.function.BiConsumer;

/** One library's scheduler of one phase, or for offloads. */
interface View {
    Registration schedule(Runnable task, long delayNanos);

    Registration everyMillis(long period, Runnable task);

    Tasks newWorker();

    long nowMillis();

    void dispose();

    /** The library's own publishOn or observeOn. */
    <T> Flowable<T> hop(Flowable<T> source);

    <T> Flowable<T> subscribeOn(Flowable<T> source);

    Flowable<Long> timer(Duration delay);

    <T> Flowable<T> timeout(Flowable<T> source, Duration limit, Flowable<T> fallback);

    <T> Flowable<T> emitOn(Flowable<T> source, int prefetch);

    default <T> Flowable<T> emitOn(Flowable<T> source) {
        return emitOn(source, 256);
    }

    Registration startTimeout(Duration timeout);

    /** A worker. */
    record Tasks(Executor now, BiConsumer<Runnable, Long> afterMillis, Registration disposal) {}
}
