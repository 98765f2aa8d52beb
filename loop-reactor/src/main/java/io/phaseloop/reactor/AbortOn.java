package io.phaseloop.reactor;

import io.phaseloop.AbortException;
import io.phaseloop.AbortSignal;
import io.phaseloop.spi.AbortWatch;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The {@code abortOn} operator. */
final class AbortOn<T> implements Function<Publisher<T>, Publisher<T>> {
    private final AbortSignal signal;

    AbortOn(AbortSignal signal) {
        this.signal = signal;
    }

    @Override
    public Publisher<T> apply(Publisher<T> source) {
        Flux<T> guarded = Flux.defer(
                () -> signal.aborted() ? Flux.error(new AbortException(signal.reason())) : untilAborted(source));
        return source instanceof Mono ? guarded.singleOrEmpty() : guarded;
    }

    /** The abort completes the other side and fails afterwards: on an error there, Reactor leaves the source running. */
    private Flux<T> untilAborted(Publisher<T> source) {
        AtomicReference<@Nullable AbortException> abort = new AtomicReference<>();
        Mono<Void> aborted = Mono.create(sink -> sink.onDispose(AbortWatch.listen(signal, why -> {
            abort.set(why);
            sink.success();
        })::close));
        return Flux.from(source).takeUntilOther(aborted).concatWith(Mono.defer(() -> {
            AbortException why = abort.get();
            return why == null ? Mono.empty() : Mono.error(why);
        }));
    }
}
