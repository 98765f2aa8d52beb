package io.phaseloop.benchmarks;

import io.phaseloop.PhaseLoop;
import io.phaseloop.reactor.ReactorLoop;
import io.phaseloop.rxjava.RxLoop;
import io.reactivex.rxjava3.core.Flowable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** One element through Reactor or RxJava, on our check scheduler, the library's {@code single()}, or Netty. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class Operators {
    private static final int ELEMENTS = 200_000;

    @Param("phaseloop")
    public String subject;

    /** The length of each sequence. */
    @Param("200000")
    public int size;

    private Scheduler reactor = Schedulers.single();
    private io.reactivex.rxjava3.core.Scheduler rx = io.reactivex.rxjava3.schedulers.Schedulers.single();
    private Runnable close = () -> {};

    @Setup
    public void chooseSchedulers() {
        if (subject.equals("phaseloop")) {
            PhaseLoop loop = PhaseLoop.start();
            reactor = ReactorLoop.schedulers(loop).check();
            rx = RxLoop.schedulers(loop).check();
            close = loop::close;
        } else if (subject.equals("netty")) {
            Contender.Netty netty = new Contender.Netty();
            reactor = Schedulers.fromExecutor(netty.loop);
            rx = io.reactivex.rxjava3.schedulers.Schedulers.from(netty.loop);
            close = netty::close;
        }
    }

    @TearDown
    public void closeLoop() {
        close.run();
    }

    @Benchmark
    @OperationsPerInvocation(ELEMENTS)
    public void reactorHop() {
        consume(Flux.range(0, size).concatMap(value -> Mono.just(value).publishOn(reactor)));
    }

    @Benchmark
    @OperationsPerInvocation(ELEMENTS)
    public void reactorEmitOn() {
        consume(Flux.range(0, size).transform(ReactorLoop.emitOn(reactor)));
    }

    @Benchmark
    @OperationsPerInvocation(ELEMENTS)
    public void reactorBulk() {
        consume(Flux.range(0, size).publishOn(reactor));
    }

    @Benchmark
    @OperationsPerInvocation(ELEMENTS)
    public void rxHop() {
        consume(Flowable.range(0, size).concatMap(value -> Flowable.just(value).observeOn(rx)));
    }

    @Benchmark
    @OperationsPerInvocation(ELEMENTS)
    public void rxEmitOn() {
        consume(Flowable.range(0, size).compose(RxLoop.emitOn(rx)));
    }

    @Benchmark
    @OperationsPerInvocation(ELEMENTS)
    public void rxBulk() {
        consume(Flowable.range(0, size).observeOn(rx));
    }

    private void consume(Flux<Integer> sequence) {
        sequence.repeat(ELEMENTS / size - 1).count().block();
    }

    private void consume(Flowable<Integer> sequence) {
        var unused = sequence.repeat(ELEMENTS / size).count().blockingGet();
    }
}
