package io.phaseloop.benchmarks;

import io.phaseloop.reactor.ReactorLoop;
import io.phaseloop.rxjava.RxLoop;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.ObservableTransformer;
import io.reactivex.rxjava3.subjects.PublishSubject;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/**
 * One element from another thread: by {@code emitOn} into our check phase, or by the library's own operator onto the
 * peer. A source is either pushed, in bursts of {@code size} that the caller waits for, or pulled from its own thread.
 */
public class Crossings extends OnContender {
    private static final int ELEMENTS = 200_000;

    @Benchmark
    @OperationsPerInvocation(ELEMENTS)
    public void reactorPushed() {
        for (int left = ELEMENTS; left > 0; left -= size) {
            Sinks.Many<Integer> sink = Sinks.many().unicast().onBackpressureBuffer();
            CompletableFuture<Long> count = cross(sink.asFlux()).count().toFuture();
            for (int i = 0; i < size; i++) {
                sink.tryEmitNext(i).orThrow();
            }
            sink.tryEmitComplete().orThrow();
            count.join();
        }
    }

    @Benchmark
    @OperationsPerInvocation(ELEMENTS)
    public void reactorPulled() {
        cross(Flux.range(0, ELEMENTS).subscribeOn(Schedulers.single())).count().block();
    }

    @Benchmark
    @OperationsPerInvocation(ELEMENTS)
    public void rxPushed() throws Exception {
        ObservableTransformer<Integer, Integer> cross = loop instanceof Contender.Ours ours
                ? RxLoop.emitOn(RxLoop.schedulers(ours.loop).check())
                : source -> source.observeOn(io.reactivex.rxjava3.schedulers.Schedulers.from(loop));
        for (int left = ELEMENTS; left > 0; left -= size) {
            PublishSubject<Integer> sink = PublishSubject.create();
            Future<Long> count = sink.compose(cross).count().toFuture();
            for (int i = 0; i < size; i++) {
                sink.onNext(i);
            }
            sink.onComplete();
            count.get();
        }
    }

    @Benchmark
    @OperationsPerInvocation(ELEMENTS)
    public void rxPulled() {
        Flowable<Integer> source =
                Flowable.range(0, ELEMENTS).subscribeOn(io.reactivex.rxjava3.schedulers.Schedulers.single());
        Flowable<Integer> crossed = loop instanceof Contender.Ours ours
                ? source.compose(RxLoop.emitOn(RxLoop.schedulers(ours.loop).check()))
                : source.observeOn(io.reactivex.rxjava3.schedulers.Schedulers.from(loop), false, 256);
        var unused = crossed.count().blockingGet();
    }

    @Benchmark
    @OperationsPerInvocation(ELEMENTS)
    public void flowPulled() {
        coroutines().collectFromElsewhere(ELEMENTS);
    }

    @Benchmark
    @OperationsPerInvocation(ELEMENTS)
    public void launches() {
        CoroutineCrossings coroutines = coroutines();
        for (int left = ELEMENTS; left > 0; left -= size) {
            CompletableFuture<Boolean> done = new CompletableFuture<>();
            coroutines.launchAll(size, new Countdown(size, () -> done.complete(true))::task);
            done.join();
        }
    }

    private CoroutineCrossings coroutines() {
        return new CoroutineCrossings(loop instanceof Contender.Ours ours ? ours.loop : null, loop);
    }

    private Flux<Integer> cross(Flux<Integer> source) {
        return loop instanceof Contender.Ours ours
                ? source.transform(
                        ReactorLoop.emitOn(ReactorLoop.schedulers(ours.loop).check()))
                : source.publishOn(Schedulers.fromExecutor(loop));
    }
}
