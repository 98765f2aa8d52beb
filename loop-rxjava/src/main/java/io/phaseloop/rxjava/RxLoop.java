package io.phaseloop.rxjava;

import static io.phaseloop.spi.Arguments.positive;
import static io.phaseloop.spi.Arguments.required;

import io.phaseloop.AbortException;
import io.phaseloop.AbortSignal;
import io.phaseloop.AsyncLocal;
import io.phaseloop.LoopBuilder;
import io.phaseloop.LoopClosedException;
import io.phaseloop.PerPhase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.async.AsyncIterable;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import io.phaseloop.function.CheckedFunction;
import io.phaseloop.spi.DemandRelay;
import io.phaseloop.spi.PromiseCall;
import io.phaseloop.spi.PromiseSink;
import io.phaseloop.spi.SchedulerPort;
import io.phaseloop.spi.events.EventPublisher;
import io.phaseloop.spi.events.EventPublisher.Buffering;
import io.phaseloop.stream.ByteStream;
import io.reactivex.rxjava3.core.BackpressureOverflowStrategy;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.MaybeEmitter;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.exceptions.MissingBackpressureException;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.Flow;
import kotlin.internal.LowPriorityInOverloadResolution;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.FlowAdapters;
import org.reactivestreams.Publisher;

/** RxJava on a loop. Any thread may call a method, and subscribe to its result, unless it says otherwise. */
public final class RxLoop {
    private RxLoop() {}

    /**
     * A new scheduler for each phase, on which every task is one callback in that phase. A delay is a timer whose
     * callback queues the task there. Shutting one down cancels its own tasks, and leaves the loop and all others alone.
     */
    public static PerPhase<Scheduler> schedulers(PhaseLoop loop) {
        return required(loop, "schedulers", "loop").schedulers().map(RxScheduler::of);
    }

    /**
     * A new scheduler for blocking work, on the threads of {@link PhaseLoop#offload}. Use it in place of {@code io()}:
     * while a task is out, the loop stays alive and virtual time stands still. Delays are timers on the loop's clock.
     * Disposing of a subscription interrupts its work.
     */
    public static Scheduler offload(PhaseLoop loop) {
        return RxScheduler.offloading(required(loop, "offload", "loop"));
    }

    /**
     * For {@code compose}: makes each signal, terminals included, a callback of its own in the scheduler's phase, queued
     * at the moment of the signal. The subscriber sees the {@link AsyncLocal} values that it subscribed with. From a
     * {@link Flowable}, at most 256 elements are requested ahead.
     *
     * <p>When a closing loop cuts it short, it delivers what it holds, and then a {@link LoopClosedException}.
     *
     * @throws IllegalArgumentException if the scheduler is not from {@link #schedulers}
     */
    public static <T> LoopTransformer<T> emitOn(Scheduler scheduler) {
        return emitOn(scheduler, DemandRelay.DEFAULT_PREFETCH);
    }

    /** Like {@link #emitOn(Scheduler)}, requesting at most {@code prefetch} elements ahead from a {@link Flowable}. */
    public static <T> LoopTransformer<T> emitOn(Scheduler scheduler, int prefetch) {
        if (required(scheduler, "emitOn", "scheduler") instanceof RxScheduler phase
                && !phase.root().isOffloading()) {
            return new EmitOn<>(phase, positive(prefetch, "emitOn", "prefetch"));
        }
        throw new IllegalArgumentException("emitOn() was given " + scheduler + ", which is not a phase of a loop."
                + " Pass one from RxLoop.schedulers(), or use observeOn().");
    }

    /**
     * For {@code compose}: inside the signal's abort, and so in its phase, disposes of the source and fails with an
     * {@link AbortException}. If it is aborted already, the source is not subscribed to.
     */
    public static <T> LoopTransformer<T> abortOn(AbortSignal signal) {
        return new AbortOn<>(required(signal, "abortOn", "signal"));
    }

    /**
     * Calls the function on the loop for each subscriber: at once on the loop's thread, otherwise in the poll phase. The
     * outcome is signalled in the microtask of a {@code then}; a null value is an empty {@code Maybe}. If the loop ends
     * first, it fails with a {@link LoopClosedException}.
     */
    public static <T> Maybe<T> maybeFromPromise(
            PhaseLoop loop, Callable<? extends Promise<? extends @Nullable T>> function) {
        required(function, "maybeFromPromise", "function");
        return maybeFromPromise(loop, signal -> function.call());
    }

    /** Like {@link #maybeFromPromise(PhaseLoop, Callable)}, with a signal that is aborted on disposal, or if the loop closes first. */
    @LowPriorityInOverloadResolution
    public static <T> Maybe<T> maybeFromPromise(
            PhaseLoop loop, CheckedFunction<AbortSignal, ? extends Promise<? extends @Nullable T>> function) {
        return fromPromise("maybeFromPromise", loop, function);
    }

    /** Like {@link #maybeFromPromise(PhaseLoop, Callable)}, but a null value is a {@link NoSuchElementException}. */
    public static <T> Single<T> singleFromPromise(PhaseLoop loop, Callable<? extends Promise<? extends T>> function) {
        required(function, "singleFromPromise", "function");
        return singleFromPromise(loop, signal -> function.call());
    }

    /** Like {@link #singleFromPromise(PhaseLoop, Callable)}, with a signal that is aborted on disposal, or if the loop closes first. */
    @LowPriorityInOverloadResolution
    public static <T> Single<T> singleFromPromise(
            PhaseLoop loop, CheckedFunction<AbortSignal, ? extends Promise<? extends T>> function) {
        return RxLoop.<T>fromPromise("singleFromPromise", loop, function)
                .switchIfEmpty(Single.error(() -> new NoSuchElementException("The promise was fulfilled with null,"
                        + " which a Single cannot carry. Use maybeFromPromise() or completableFromPromise().")));
    }

    /** Like {@link #maybeFromPromise(PhaseLoop, Callable)}, without the value. */
    public static Completable completableFromPromise(PhaseLoop loop, Callable<? extends Promise<?>> function) {
        required(function, "completableFromPromise", "function");
        return completableFromPromise(loop, signal -> function.call());
    }

    /** Like {@link #completableFromPromise(PhaseLoop, Callable)}, with a signal that is aborted on disposal, or if the loop closes first. */
    @LowPriorityInOverloadResolution
    public static Completable completableFromPromise(
            PhaseLoop loop, CheckedFunction<AbortSignal, ? extends Promise<?>> function) {
        return RxLoop.<Object>fromPromise("completableFromPromise", loop, function)
                .ignoreElement();
    }

    private static <T> Maybe<T> fromPromise(
            String method,
            PhaseLoop loop,
            CheckedFunction<AbortSignal, ? extends Promise<? extends @Nullable T>> function) {
        required(loop, method, "loop");
        required(function, method, "function");
        return Maybe.create(emitter -> {
            PromiseCall call = SchedulerPort.of(loop)
                    .<@Nullable T>newCall(function, value -> succeed(emitter, value), emitter::tryOnError, late -> {});
            emitter.setCancellable(call::cancel);
            call.start();
        });
    }

    private static <T> void succeed(MaybeEmitter<T> emitter, @Nullable T value) {
        if (value == null) {
            emitter.onComplete();
        } else {
            emitter.onSuccess(value);
        }
    }

    /**
     * Loop thread only. Subscribes at once, and gives the outcome as a promise. A signal on the loop's thread settles it
     * at once, one from another in the poll phase. Until then the loop is kept alive.
     */
    public static <T> Promise<T> toPromise(Single<T> source) {
        return subscribe(source, null);
    }

    /** Like {@link #toPromise(Single)}, but an abort disposes of the source and rejects with an {@link AbortException}. */
    public static <T> Promise<T> toPromise(Single<T> source, AbortSignal signal) {
        return subscribe(source, required(signal, "toPromise", "signal"));
    }

    /** Like {@link #toPromise(Single)}, with null for no value. */
    public static <T> Promise<@Nullable T> toPromise(Maybe<T> source) {
        return subscribe(source, null);
    }

    /** Like {@link #toPromise(Single, AbortSignal)}, with null for no value. */
    public static <T> Promise<@Nullable T> toPromise(Maybe<T> source, AbortSignal signal) {
        return subscribe(source, required(signal, "toPromise", "signal"));
    }

    /** Like {@link #toPromise(Single)}, with no value. */
    public static Promise<@Nullable Void> toPromise(Completable source) {
        return toPromise(required(source, "toPromise", "source").<Void>toMaybe());
    }

    /** Like {@link #toPromise(Single, AbortSignal)}, with no value. */
    public static Promise<@Nullable Void> toPromise(Completable source, AbortSignal signal) {
        return toPromise(required(source, "toPromise", "source").<Void>toMaybe(), signal);
    }

    private static <T> Promise<T> subscribe(Single<T> source, @Nullable AbortSignal signal) {
        required(source, "toPromise", "source");
        return PromiseSink.toPromise(
                signal, late -> {}, sink -> source.subscribe(sink::resolve, sink::reject)::dispose);
    }

    private static <T> Promise<@Nullable T> subscribe(Maybe<T> source, @Nullable AbortSignal signal) {
        required(source, "toPromise", "source");
        return PromiseSink.<@Nullable T>toPromise(
                signal, late -> {}, sink -> source.subscribe(sink::resolve, sink::reject, sink::resolveEmpty)::dispose);
    }

    /**
     * The values of an event, each signalled inside its {@code emit}. Without demand, up to {@code capacity} wait, and
     * beyond that {@code overflow} applies. Off the loop's thread, listening starts in the poll phase.
     *
     * <p>It completes at a stream's {@link ByteStream#CLOSE}, and when the loop runs dry. {@link Event#ERROR} and the
     * closing of the loop are errors.
     */
    public static <T> Flowable<T> events(
            EventEmitter emitter, Event<T> event, int capacity, BackpressureOverflowStrategy overflow) {
        return toFlowable(EventPublisher.events(emitter, event, buffering("events", capacity, overflow)));
    }

    /** Like {@link #events(EventEmitter, Event, int, BackpressureOverflowStrategy)}, and completes at the event {@code until}. */
    public static <T> Flowable<T> events(
            EventEmitter emitter, Event<T> event, int capacity, BackpressureOverflowStrategy overflow, Event<?> until) {
        return toFlowable(EventPublisher.events(emitter, event, buffering("events", capacity, overflow))
                .until(until));
    }

    /** Counts an event from 0, by the rules for its values above, and so also serves one that has no value. */
    public static Flowable<Long> occurrences(
            EventEmitter emitter, Event<?> event, int capacity, BackpressureOverflowStrategy overflow) {
        return toFlowable(EventPublisher.occurrences(emitter, event, buffering("occurrences", capacity, overflow)));
    }

    /** Like {@link #occurrences(EventEmitter, Event, int, BackpressureOverflowStrategy)}, and completes at the event {@code until}. */
    public static Flowable<Long> occurrences(
            EventEmitter emitter, Event<?> event, int capacity, BackpressureOverflowStrategy overflow, Event<?> until) {
        return toFlowable(EventPublisher.occurrences(emitter, event, buffering("occurrences", capacity, overflow))
                .until(until));
    }

    private static Buffering buffering(String method, int capacity, BackpressureOverflowStrategy overflow) {
        String policy = required(overflow, method, "overflow").name();
        return new Buffering(capacity, EventPublisher.Overflow.valueOf(policy), MissingBackpressureException::new);
    }

    private static <T> Flowable<T> toFlowable(Flow.Publisher<T> source) {
        return Flowable.fromPublisher(FlowAdapters.toPublisher(source));
    }

    /**
     * The data of a socket or file stream, for one subscriber, as {@link ByteStream#publisher()} gives it. Demand pauses
     * and resumes the reading, and cancelling destroys the stream.
     */
    public static Flowable<byte[]> flowable(ByteStream stream) {
        return toFlowable(required(stream, "flowable", "stream").publisher());
    }

    /**
     * The values of an async generator, or of any async iterable, as {@link AsyncIterable#toPublisher} gives them. Pass
     * {@code () -> generator(...)} to call the generator on the loop for each subscriber. Cancelling closes it.
     */
    public static <T> Flowable<T> flowable(PhaseLoop loop, AsyncIterable<T> source) {
        return toFlowable(required(source, "flowable", "source").toPublisher(loop));
    }

    /**
     * Runs a new loop on this thread until the publisher ends, even while its work is on other threads, and then closes
     * the loop as {@link PhaseLoop#shutdownNow()} does. Returns the last element or null, or throws the error as it is. {@code main} and the subscription run in
     * the main phase. Any thread that is not inside a callback.
     */
    public static <T> @Nullable T run(CheckedFunction<? super PhaseLoop, ? extends Publisher<T>> main) {
        return run(PhaseLoop.builder(), main);
    }

    /** Like {@link #run(CheckedFunction)}, on a loop with options, such as a virtual clock. */
    public static <T> @Nullable T run(
            LoopBuilder builder, CheckedFunction<? super PhaseLoop, ? extends Publisher<T>> main) {
        required(main, "run", "function");
        return runMaybe(
                builder,
                loop -> Flowable.fromPublisher(required(main.apply(loop), "run", "publisher"))
                        .lastElement());
    }

    /** Like {@link #run(CheckedFunction)}, for a {@link Maybe}, such as an {@code Observable}'s {@code lastElement()}. */
    public static <T> @Nullable T runMaybe(CheckedFunction<? super PhaseLoop, ? extends Maybe<T>> main) {
        return runMaybe(PhaseLoop.builder(), main);
    }

    /** Like {@link #runMaybe(CheckedFunction)}, on a loop with options. */
    public static <T> @Nullable T runMaybe(
            LoopBuilder builder, CheckedFunction<? super PhaseLoop, ? extends Maybe<T>> main) {
        required(main, "runMaybe", "function");
        return PromiseSink.<@Nullable T>run(
                required(builder, "run", "builder"), loop -> toPromise(required(main.apply(loop), "run", "source")));
    }

    /** Like {@link #run(CheckedFunction)}, for a {@link Single}. */
    public static <T> T runSingle(CheckedFunction<? super PhaseLoop, ? extends Single<T>> main) {
        return runSingle(PhaseLoop.builder(), main);
    }

    /** Like {@link #runSingle(CheckedFunction)}, on a loop with options. */
    public static <T> T runSingle(LoopBuilder builder, CheckedFunction<? super PhaseLoop, ? extends Single<T>> main) {
        required(main, "runSingle", "function");
        return Objects.requireNonNull(RxLoop.<T>runMaybe(
                builder,
                loop -> required(main.apply(loop), "runSingle", "source").toMaybe()));
    }

    /** Like {@link #run(CheckedFunction)}, for a {@link Completable}. */
    public static void runCompletable(CheckedFunction<? super PhaseLoop, ? extends Completable> main) {
        runCompletable(PhaseLoop.builder(), main);
    }

    /** Like {@link #runCompletable(CheckedFunction)}, on a loop with options. */
    public static void runCompletable(
            LoopBuilder builder, CheckedFunction<? super PhaseLoop, ? extends Completable> main) {
        required(main, "runCompletable", "function");
        runMaybe(
                builder,
                loop -> required(main.apply(loop), "runCompletable", "source").toMaybe());
    }

    /**
     * Makes {@code Schedulers.computation()} the loop's timers scheduler, for the whole JVM, until the result is closed.
     * {@code delay}, {@code timeout}, {@code interval} and {@code timer} that are assembled meanwhile run in the timers
     * phase, on the loop's clock.
     *
     * @throws IllegalStateException if an earlier install has not been closed
     */
    public static Registration install(PhaseLoop loop) {
        return Plugins.computeOn(required(loop, "install", "loop"));
    }

    /**
     * Makes {@code blockingGet()} and its kin throw rather than wait inside a callback of any loop, until the result is
     * closed. RxJava has one switch for this, so they then throw on its {@code computation()} and {@code single()}
     * threads too.
     *
     * @throws IllegalStateException if an earlier guard has not been closed
     */
    public static Registration installBlockingGuard() {
        return Plugins.guardAgainstBlocking();
    }
}
