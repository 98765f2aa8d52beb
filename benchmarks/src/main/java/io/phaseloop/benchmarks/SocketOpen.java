package io.phaseloop.benchmarks;

import io.phaseloop.Promise;
import io.phaseloop.net.TcpServer;
import io.phaseloop.reactor.ReactorLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.TearDown;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** What a service does around its requests: deadlines, blocking calls, bridges, and all with a socket open. */
@SuppressWarnings("NullAway.Init")
public class SocketOpen extends OnContender {
    private static final int OPERATIONS = 10_000;

    private final ExecutorService pool = Executors.newFixedThreadPool(4);
    private Scheduler scheduler;

    @Setup
    public void listen() {
        if (loop instanceof Contender.Ours ours) {
            scheduler = ReactorLoop.schedulers(ours.loop).check();
            ours.loop
                    .call(() -> new TcpServer(ours.loop).listen(0, "127.0.0.1"))
                    .join();
        } else {
            // Netty's loop always has its selector.
            scheduler = Schedulers.fromExecutorService(((Contender.Netty) loop).loop);
        }
    }

    @TearDown
    public void closePool() {
        pool.shutdown();
    }

    @Benchmark
    @OperationsPerInvocation(OPERATIONS)
    public void deadline() {
        for (int i = 0; i < OPERATIONS; i++) {
            scheduler.schedule(() -> {}, 1, TimeUnit.HOURS).dispose();
        }
        Contender.runOn(loop, Runnable::run);
    }

    @Benchmark
    @OperationsPerInvocation(OPERATIONS)
    public void fromPromise() {
        Mono<Integer> call = loop instanceof Contender.Ours ours
                ? ReactorLoop.fromPromise(ours.loop, () -> Promise.resolve(1))
                : Mono.fromCallable(() -> 1).subscribeOn(scheduler);
        repeatOn(Runnable::run, done -> call.subscribe(value -> done.run()));
    }

    @Benchmark
    @OperationsPerInvocation(OPERATIONS)
    public void offload() {
        repeatOn(
                loop,
                loop instanceof Contender.Ours ours
                        ? done -> ours.loop.offload(() -> 1).thenRun(done::run)
                        : done -> resume(CompletableFuture.supplyAsync(() -> 1, pool), done));
    }

    @Benchmark
    @OperationsPerInvocation(OPERATIONS)
    public void future() {
        repeatOn(
                loop,
                loop instanceof Contender.Ours
                        ? done -> Promise.from(CompletableFuture.completedFuture(1))
                                .thenRun(done::run)
                        : done -> resume(CompletableFuture.completedFuture(1), done));
    }

    @Benchmark
    @OperationsPerInvocation(OPERATIONS)
    public void hop() {
        Flux.range(0, OPERATIONS)
                .concatMap(value -> Mono.just(value).publishOn(scheduler))
                .count()
                .block();
    }

    private void resume(CompletableFuture<?> stage, Runnable done) {
        var unused = stage.thenRunAsync(done, loop);
    }

    /** Starts all the operations at once. Each ends by running its argument on the loop. */
    private static void repeatOn(Executor starter, Consumer<Runnable> operation) {
        Contender.runOn(starter, allDone -> {
            Countdown countdown = new Countdown(OPERATIONS, allDone);
            for (int i = 0; i < OPERATIONS; i++) {
                operation.accept(countdown.task(i));
            }
        });
    }
}
