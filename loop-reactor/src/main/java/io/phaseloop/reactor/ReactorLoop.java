package io.phaseloop.reactor;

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
import io.phaseloop.spi.Install;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.spi.PromiseSink;
import io.phaseloop.spi.events.EventPublisher;
import io.phaseloop.spi.events.EventPublisher.Buffering;
import io.phaseloop.stream.ByteStream;
import java.util.concurrent.Callable;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import java.util.function.Function;
import kotlin.internal.LowPriorityInOverloadResolution;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.FlowAdapters;
import org.reactivestreams.Publisher;
import reactor.core.Exceptions;
import reactor.core.publisher.BufferOverflowStrategy;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

/**
 * Project Reactor on a loop. Any thread may call a method, and subscribe to its result, unless it says otherwise.
 *
 * <p>From the first use of this class, {@code block()} and its kin throw inside a callback of any loop.
 */
public final class ReactorLoop {
    private static final Install TIME_OPERATORS = new Install("ReactorLoop.install");

    static {
        Schedulers.registerNonBlockingThreadPredicate(
                thread -> thread.equals(Thread.currentThread()) && LoopPort.isInCallback());
    }

    private ReactorLoop() {}

    /**
     * A new scheduler for each phase, on which every task is one callback in that phase. A delay is a timer whose
     * callback queues the task there. Disposing of one cancels its own tasks, and leaves the loop and all others alone.
     */
    public static PerPhase<Scheduler> schedulers(PhaseLoop loop) {
        return required(loop, "schedulers", "loop").schedulers().map(ReactorScheduler::of);
    }

    /**
     * A new scheduler for blocking work, on the threads of {@link PhaseLoop#offload}. Use it in place of
     * {@code boundedElastic()}: while a task is out, the loop stays alive and virtual time stands still. Delays are
     * timers on the loop's clock. Cancelling a subscription interrupts its work.
     */
    public static Scheduler offload(PhaseLoop loop) {
        return ReactorScheduler.offloading(required(loop, "offload", "loop"));
    }

    /**
     * For {@code transform} on a {@link Flux} or {@link Mono}: makes each signal, terminals included, a callback of its
     * own in the scheduler's phase, queued at the moment of the signal. The subscriber sees the {@link AsyncLocal} values
     * that it subscribed with. At most 256 elements are requested ahead.
     *
     * <p>When a closing loop cuts it short, it delivers what it holds, and then a {@link LoopClosedException}.
     *
     * @throws IllegalArgumentException if the scheduler is not from {@link #schedulers}
     */
    public static <T> Function<Publisher<T>, Publisher<T>> emitOn(Scheduler scheduler) {
        return emitOn(scheduler, DemandRelay.DEFAULT_PREFETCH);
    }

    /** Like {@link #emitOn(Scheduler)}, requesting at most {@code prefetch} elements ahead. */
    public static <T> Function<Publisher<T>, Publisher<T>> emitOn(Scheduler scheduler, int prefetch) {
        if (required(scheduler, "emitOn", "scheduler") instanceof ReactorScheduler phase
                && !phase.root.isOffloading()) {
            return new EmitOn<>(phase, positive(prefetch, "emitOn", "prefetch"));
        }
        throw new IllegalArgumentException("emitOn() was given " + scheduler + ", which is not a phase of a loop."
                + " Pass one from ReactorLoop.schedulers(), or use publishOn().");
    }

    /**
     * For {@code transform} on a {@link Flux} or {@link Mono}: inside the signal's abort, and so in its phase, cancels
     * the source and fails with an {@link AbortException}. If it is aborted already, the source is not subscribed to.
     */
    public static <T> Function<Publisher<T>, Publisher<T>> abortOn(AbortSignal signal) {
        return new AbortOn<>(required(signal, "abortOn", "signal"));
    }

    /**
     * Calls the function on the loop for each subscriber: at once on the loop's thread, otherwise in the poll phase. The
     * outcome is signalled in the microtask of a {@code then}; a null value is an empty {@code Mono}. If the loop ends
     * first, it fails with a {@link LoopClosedException}.
     *
     * <p>The subscriber's {@link Context} follows the function's callbacks and promises, as an {@link AsyncLocal} value
     * does, to each {@link #toPromise(Mono)} among them.
     */
    public static <T> Mono<T> fromPromise(PhaseLoop loop, Callable<? extends Promise<? extends @Nullable T>> function) {
        required(function, "fromPromise", "function");
        return fromPromise(loop, signal -> function.call());
    }

    /** Like {@link #fromPromise(PhaseLoop, Callable)}, with a signal that is aborted if the subscriber cancels or the loop closes first. */
    @LowPriorityInOverloadResolution
    public static <T> Mono<T> fromPromise(
            PhaseLoop loop, CheckedFunction<AbortSignal, ? extends Promise<? extends @Nullable T>> function) {
        return PromiseMono.of(required(loop, "fromPromise", "loop"), required(function, "fromPromise", "function"));
    }

    /**
     * Loop thread only. Subscribes at once, and gives the outcome as a promise, with null for no value. A signal on the
     * loop's thread settles it at once, one from another in the poll phase. Until then the loop is kept alive.
     */
    public static <T> Promise<@Nullable T> toPromise(Mono<T> source) {
        return subscribe(source, null);
    }

    /** Like {@link #toPromise(Mono)}, but an abort cancels the source and rejects with an {@link AbortException}. */
    public static <T> Promise<@Nullable T> toPromise(Mono<T> source, AbortSignal signal) {
        return subscribe(source, required(signal, "toPromise", "signal"));
    }

    private static <T> Promise<@Nullable T> subscribe(Mono<T> source, @Nullable AbortSignal signal) {
        required(source, "toPromise", "source");
        Context context = CallersContext.current();
        return PromiseSink.<@Nullable T>toPromise(
                signal,
                late -> Operators.onDiscard(late, context),
                sink -> source.subscribe(sink::resolve, sink::reject, sink::resolveEmpty, context)::dispose);
    }

    /**
     * The values of an event, each signalled inside its {@code emit}. Without demand, up to {@code capacity} wait, and
     * beyond that {@code overflow} applies; what is dropped goes to {@code doOnDiscard}. Off the loop's thread, listening
     * starts in the poll phase.
     *
     * <p>It completes at a stream's {@link ByteStream#CLOSE}, and when the loop runs dry. {@link Event#ERROR} and the
     * closing of the loop are errors.
     */
    public static <T> Flux<T> events(
            EventEmitter emitter, Event<T> event, int capacity, BufferOverflowStrategy overflow) {
        return toFlux(EventPublisher.events(emitter, event, buffering("events", capacity, overflow)));
    }

    /** Like {@link #events(EventEmitter, Event, int, BufferOverflowStrategy)}, and completes at the event {@code until}. */
    public static <T> Flux<T> events(
            EventEmitter emitter, Event<T> event, int capacity, BufferOverflowStrategy overflow, Event<?> until) {
        return toFlux(EventPublisher.events(emitter, event, buffering("events", capacity, overflow))
                .until(until));
    }

    /** Counts an event from 0, by the rules for its values above, and so also serves one that has no value. */
    public static Flux<Long> occurrences(
            EventEmitter emitter, Event<?> event, int capacity, BufferOverflowStrategy overflow) {
        return toFlux(EventPublisher.occurrences(emitter, event, buffering("occurrences", capacity, overflow)));
    }

    /** Like {@link #occurrences(EventEmitter, Event, int, BufferOverflowStrategy)}, and completes at the event {@code until}. */
    public static Flux<Long> occurrences(
            EventEmitter emitter, Event<?> event, int capacity, BufferOverflowStrategy overflow, Event<?> until) {
        return toFlux(EventPublisher.occurrences(emitter, event, buffering("occurrences", capacity, overflow))
                .until(until));
    }

    private static Buffering buffering(String method, int capacity, BufferOverflowStrategy overflow) {
        String policy = required(overflow, method, "overflow").name();
        return new Buffering(capacity, EventPublisher.Overflow.valueOf(policy), Exceptions::failWithOverflow);
    }

    private static <T> Flux<T> toFlux(EventPublisher<T> events) {
        return discarding(discard -> subscriber -> events.subscribe(subscriber, discard));
    }

    /** Gives the source each subscriber's {@code doOnDiscard} hook. */
    private static <T> Flux<T> discarding(Function<Consumer<T>, Flow.Publisher<T>> source) {
        return Flux.deferContextual(view -> {
            Context context = Context.of(view);
            return FlowAdapters.toPublisher(source.apply(dropped -> Operators.onDiscard(dropped, context)));
        });
    }

    /**
     * The data of a socket or file stream, for one subscriber, as {@link ByteStream#publisher()} gives it. Demand pauses
     * and resumes the reading, and cancelling destroys the stream.
     */
    public static Flux<byte[]> flux(ByteStream stream) {
        return Flux.from(
                FlowAdapters.toPublisher(required(stream, "flux", "stream").publisher()));
    }

    /**
     * The values of an async generator, or of any async iterable, as {@link AsyncIterable#toPublisher} gives them. Pass
     * {@code () -> generator(...)} to call the generator on the loop for each subscriber. Cancelling closes it.
     */
    public static <T> Flux<T> flux(PhaseLoop loop, AsyncIterable<T> source) {
        required(loop, "flux", "loop");
        required(source, "flux", "source");
        return discarding(discard -> source.toPublisher(loop, discard));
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
        return PromiseSink.<@Nullable T>run(required(builder, "run", "builder"), loop -> {
            Publisher<T> source = required(main.apply(loop), "run", "publisher");
            return toPromise(Flux.from(source).reduce((earlier, later) -> later));
        });
    }

    /**
     * Makes {@code Schedulers.parallel()} the loop's timers scheduler, for the whole JVM, until the result is closed.
     * {@code delayElements}, {@code timeout}, {@code interval} and retry backoff that are assembled meanwhile run in the
     * timers phase, on the loop's clock.
     *
     * @throws IllegalStateException if an earlier install has not been closed
     */
    public static Registration install(PhaseLoop loop) {
        required(loop, "install", "loop");
        return TIME_OPERATORS.apply(() -> LoopAsParallel.install(loop));
    }
}
