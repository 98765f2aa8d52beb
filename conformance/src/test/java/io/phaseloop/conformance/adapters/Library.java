package io.phaseloop.conformance.adapters;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.phaseloop.AbortSignal;
import io.phaseloop.LoopBuilder;
import io.phaseloop.PerPhase;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import io.phaseloop.function.CheckedFunction;
import io.phaseloop.reactor.ReactorLoop;
import io.phaseloop.rxjava.RxLoop;
import io.phaseloop.stream.ByteStream;
import io.reactivex.rxjava3.core.BackpressureOverflowStrategy;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;
import reactor.core.publisher.BufferOverflowStrategy;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The two adapters behind one face, so that what they both promise is tested once. Streams travel as Flowable. */
enum Library {
    REACTOR {
        @Override
        View view(PhaseLoop loop, Phase phase) {
            return viewOf(ReactorLoop.schedulers(loop).get(phase));
        }

        @Override
        View offload(PhaseLoop loop) {
            return viewOf(ReactorLoop.offload(loop));
        }

        private View viewOf(reactor.core.scheduler.Scheduler scheduler) {
            return new View() {
                @Override
                public Registration schedule(Runnable task, long delayNanos) {
                    return scheduler.schedule(task, delayNanos, NANOSECONDS)::dispose;
                }

                @Override
                public Registration everyMillis(long period, Runnable task) {
                    return scheduler.schedulePeriodically(task, period, period, MILLISECONDS)::dispose;
                }

                @Override
                public Tasks newWorker() {
                    var worker = scheduler.createWorker();
                    return new Tasks(
                            worker::schedule, (task, ms) -> worker.schedule(task, ms, MILLISECONDS), worker::dispose);
                }

                @Override
                public long nowMillis() {
                    return scheduler.now(MILLISECONDS);
                }

                @Override
                public void dispose() {
                    scheduler.dispose();
                }

                @Override
                public <T> Flowable<T> hop(Flowable<T> source) {
                    return Flowable.fromPublisher(Flux.from(source).publishOn(scheduler));
                }

                @Override
                public <T> Flowable<T> subscribeOn(Flowable<T> source) {
                    return Flowable.fromPublisher(Flux.from(source).subscribeOn(scheduler));
                }

                @Override
                public Flowable<Long> timer(Duration delay) {
                    return Flowable.fromPublisher(Mono.delay(delay, scheduler));
                }

                @Override
                public <T> Flowable<T> timeout(Flowable<T> source, Duration limit, Flowable<T> fallback) {
                    return Flowable.fromPublisher(Flux.from(source).timeout(limit, fallback, scheduler));
                }

                @Override
                public <T> Flowable<T> emitOn(Flowable<T> source, int prefetch) {
                    return Flowable.fromPublisher(Flux.from(source).transform(ReactorLoop.emitOn(scheduler, prefetch)));
                }

                @Override
                public Registration startTimeout(Duration timeout) {
                    return Mono.never().timeout(timeout, scheduler).subscribe()::dispose;
                }
            };
        }

        @Override
        <T> Flowable<T> fromPromise(PhaseLoop loop, CheckedFunction<AbortSignal, Promise<T>> function) {
            return Flowable.fromPublisher(ReactorLoop.<T>fromPromise(loop, function));
        }

        @Override
        <T> Promise<T> toPromise(Maybe<T> source, AbortSignal signal) {
            return ReactorLoop.toPromise(Mono.fromDirect(source.toFlowable()), signal);
        }

        @Override
        <T> Flowable<T> abortOn(Flowable<T> source, AbortSignal signal) {
            return Flowable.fromPublisher(Flux.from(source).transform(ReactorLoop.abortOn(signal)));
        }

        @Override
        <T> Flowable<T> events(EventEmitter emitter, Event<T> event, int capacity, String overflow) {
            return Flowable.fromPublisher(
                    ReactorLoop.events(emitter, event, capacity, BufferOverflowStrategy.valueOf(overflow)));
        }

        @Override
        <T> Flowable<T> eventsUntil(EventEmitter emitter, Event<T> event, Event<?> until) {
            return Flowable.fromPublisher(ReactorLoop.events(emitter, event, 9, BufferOverflowStrategy.ERROR, until));
        }

        @Override
        Flowable<Long> occurrencesUntil(EventEmitter emitter, Event<?> event, Event<?> until) {
            return Flowable.fromPublisher(
                    ReactorLoop.occurrences(emitter, event, 9, BufferOverflowStrategy.ERROR, until));
        }

        @Override
        Flowable<Long> occurrences(EventEmitter emitter, Event<?> event, int capacity, String overflow) {
            return Flowable.fromPublisher(
                    ReactorLoop.occurrences(emitter, event, capacity, BufferOverflowStrategy.valueOf(overflow)));
        }

        @Override
        Flowable<byte[]> data(ByteStream stream) {
            return Flowable.fromPublisher(ReactorLoop.flux(stream));
        }

        @Override
        <T> T run(LoopBuilder builder, CheckedFunction<PhaseLoop, Flowable<T>> main) {
            return ReactorLoop.run(builder, main);
        }

        @Override
        Registration install(PhaseLoop loop) {
            return ReactorLoop.install(loop);
        }

        @Override
        Flowable<Long> defaultTimer(Duration delay) {
            return Flowable.fromPublisher(Mono.delay(delay));
        }
    },

    RXJAVA {
        @Override
        View view(PhaseLoop loop, Phase phase) {
            return viewOf(RxLoop.schedulers(loop).get(phase));
        }

        @Override
        View offload(PhaseLoop loop) {
            return viewOf(RxLoop.offload(loop));
        }

        private View viewOf(io.reactivex.rxjava3.core.Scheduler scheduler) {
            return new View() {
                @Override
                public Registration schedule(Runnable task, long delayNanos) {
                    return scheduler.scheduleDirect(task, delayNanos, NANOSECONDS)::dispose;
                }

                @Override
                public Registration everyMillis(long period, Runnable task) {
                    return scheduler.schedulePeriodicallyDirect(task, period, period, MILLISECONDS)::dispose;
                }

                @Override
                public Tasks newWorker() {
                    var worker = scheduler.createWorker();
                    return new Tasks(
                            worker::schedule, (task, ms) -> worker.schedule(task, ms, MILLISECONDS), worker::dispose);
                }

                @Override
                public long nowMillis() {
                    return scheduler.createWorker().now(MILLISECONDS);
                }

                @Override
                public void dispose() {
                    scheduler.shutdown();
                }

                @Override
                public <T> Flowable<T> hop(Flowable<T> source) {
                    return source.observeOn(scheduler);
                }

                @Override
                public <T> Flowable<T> subscribeOn(Flowable<T> source) {
                    return source.subscribeOn(scheduler);
                }

                @Override
                public Flowable<Long> timer(Duration delay) {
                    return Flowable.timer(delay.toMillis(), MILLISECONDS, scheduler);
                }

                @Override
                public <T> Flowable<T> timeout(Flowable<T> source, Duration limit, Flowable<T> fallback) {
                    return source.timeout(limit.toMillis(), MILLISECONDS, scheduler, fallback);
                }

                @Override
                public <T> Flowable<T> emitOn(Flowable<T> source, int prefetch) {
                    return source.compose(RxLoop.emitOn(scheduler, prefetch));
                }

                @Override
                public Registration startTimeout(Duration timeout) {
                    return Flowable.never()
                            .timeout(timeout.toMillis(), MILLISECONDS, scheduler)
                            .subscribe()::dispose;
                }
            };
        }

        @Override
        <T> Flowable<T> fromPromise(PhaseLoop loop, CheckedFunction<AbortSignal, Promise<T>> function) {
            return RxLoop.<T>maybeFromPromise(loop, function).toFlowable();
        }

        @Override
        <T> Promise<T> toPromise(Maybe<T> source, AbortSignal signal) {
            return RxLoop.toPromise(source, signal);
        }

        @Override
        <T> Flowable<T> abortOn(Flowable<T> source, AbortSignal signal) {
            return source.compose(RxLoop.abortOn(signal));
        }

        @Override
        <T> Flowable<T> events(EventEmitter emitter, Event<T> event, int capacity, String overflow) {
            return RxLoop.events(emitter, event, capacity, BackpressureOverflowStrategy.valueOf(overflow));
        }

        @Override
        <T> Flowable<T> eventsUntil(EventEmitter emitter, Event<T> event, Event<?> until) {
            return RxLoop.events(emitter, event, 9, BackpressureOverflowStrategy.ERROR, until);
        }

        @Override
        Flowable<Long> occurrencesUntil(EventEmitter emitter, Event<?> event, Event<?> until) {
            return RxLoop.occurrences(emitter, event, 9, BackpressureOverflowStrategy.ERROR, until);
        }

        @Override
        Flowable<Long> occurrences(EventEmitter emitter, Event<?> event, int capacity, String overflow) {
            return RxLoop.occurrences(emitter, event, capacity, BackpressureOverflowStrategy.valueOf(overflow));
        }

        @Override
        Flowable<byte[]> data(ByteStream stream) {
            return RxLoop.flowable(stream);
        }

        @Override
        <T> T run(LoopBuilder builder, CheckedFunction<PhaseLoop, Flowable<T>> main) {
            return RxLoop.run(builder, main);
        }

        @Override
        Registration install(PhaseLoop loop) {
            return RxLoop.install(loop);
        }

        @Override
        Flowable<Long> defaultTimer(Duration delay) {
            return Flowable.timer(delay.toMillis(), MILLISECONDS);
        }
    };

    static final String IN_EACH_PHASE = "io.phaseloop.conformance.adapters.Library#inEachPhase";

    static Stream<Arguments> inEachPhase() {
        return Arrays.stream(values())
                .flatMap(library -> PerPhase.PHASES.toList().stream().map(phase -> Arguments.of(library, phase)));
    }

    abstract View view(PhaseLoop loop, Phase phase);

    abstract View offload(PhaseLoop loop);

    abstract <T> Flowable<T> fromPromise(PhaseLoop loop, CheckedFunction<AbortSignal, Promise<T>> function);

    abstract <T> Promise<T> toPromise(Maybe<T> source, AbortSignal signal);

    abstract <T> Flowable<T> abortOn(Flowable<T> source, AbortSignal signal);

    abstract <T> Flowable<T> events(EventEmitter emitter, Event<T> event, int capacity, String overflow);

    abstract Flowable<Long> occurrences(EventEmitter emitter, Event<?> event, int capacity, String overflow);

    abstract <T> Flowable<T> eventsUntil(EventEmitter emitter, Event<T> event, Event<?> until);

    abstract Flowable<Long> occurrencesUntil(EventEmitter emitter, Event<?> event, Event<?> until);

    abstract Flowable<byte[]> data(ByteStream stream);

    abstract <T> T run(LoopBuilder builder, CheckedFunction<PhaseLoop, Flowable<T>> main);

    abstract Registration install(PhaseLoop loop);

    abstract Flowable<Long> defaultTimer(Duration delay);
}
