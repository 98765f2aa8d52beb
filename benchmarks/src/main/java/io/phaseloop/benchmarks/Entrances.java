package io.phaseloop.benchmarks;

import static io.phaseloop.benchmarks.Countdown.MILLION;

import io.phaseloop.Phase;
import io.phaseloop.Promise;
import io.phaseloop.reactor.ReactorLoop;
import io.phaseloop.rxjava.RxLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** The ways into a loop from another thread, in bursts of {@code size} that the caller waits for. */
public class Entrances extends OnContender {
    private static final int TASKS = MILLION / 5;

    @Benchmark
    @OperationsPerInvocation(TASKS)
    public void check() {
        burst(executor(Phase.CHECK), TASKS);
    }

    @Benchmark
    @OperationsPerInvocation(TASKS)
    public void microtask() {
        burst(executor(Phase.MICROTASK), TASKS);
    }

    @Benchmark
    @OperationsPerInvocation(TASKS)
    public void checkFromFourThreads() {
        Executor check = executor(Phase.CHECK);
        IntStream.range(0, 4)
                .mapToObj(i ->
                        CompletableFuture.runAsync(() -> burst(check, TASKS / 4), body -> new Thread(body).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    @Benchmark
    @OperationsPerInvocation(TASKS)
    public void reactor() {
        Scheduler scheduler = loop instanceof Contender.Ours ours
                ? ReactorLoop.schedulers(ours.loop).check()
                : Schedulers.fromExecutor(loop);
        burst(scheduler::schedule, TASKS);
    }

    @Benchmark
    @OperationsPerInvocation(TASKS)
    public void rx() {
        io.reactivex.rxjava3.core.Scheduler scheduler = loop instanceof Contender.Ours ours
                ? RxLoop.schedulers(ours.loop).check()
                : io.reactivex.rxjava3.schedulers.Schedulers.from(loop);
        burst(scheduler::scheduleDirect, TASKS);
    }

    /** A call with one further step, whose future the caller gets. */
    @Benchmark
    @OperationsPerInvocation(TASKS)
    public void call() {
        IntFunction<CompletableFuture<Integer>> call = loop instanceof Contender.Ours ours
                ? i -> ours.loop.submit(() -> Promise.resolve(i).then(value -> value + 1))
                : i -> CompletableFuture.supplyAsync(() -> i, loop).thenApply(value -> value + 1);
        for (int left = TASKS; left > 0; left -= size) {
            for (int i = 1; i < size; i++) {
                var unused = call.apply(i);
            }
            call.apply(0).join();
        }
    }

    private Executor executor(Phase phase) {
        return loop instanceof Contender.Ours ours ? ours.loop.schedulers().get(phase) : loop;
    }

    private void burst(Executor entrance, int tasks) {
        for (int left = tasks; left > 0; left -= size) {
            CompletableFuture<Boolean> done = new CompletableFuture<>();
            Countdown countdown = new Countdown(size, () -> done.complete(true));
            for (int i = 0; i < size; i++) {
                entrance.execute(countdown.task(i));
            }
            done.join();
        }
    }
}
