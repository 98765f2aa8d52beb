package io.phaseloop.benchmarks;

import static io.phaseloop.benchmarks.Countdown.MILLION;
import static io.phaseloop.benchmarks.Countdown.duration;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.reactor.ReactorLoop;
import io.phaseloop.rxjava.RxLoop;
import io.reactivex.rxjava3.schedulers.TestScheduler;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import reactor.test.scheduler.VirtualTimeScheduler;

/** Starts a million timers of 1,000 durations on a virtual clock, and advances it until they have fired. */
@OperationsPerInvocation(MILLION)
public class VirtualTime {
    private static final int DURATIONS = 1000;

    @Benchmark
    public void core() {
        drive(loop -> startAll(loop::setTimeout));
    }

    @Benchmark
    public void reactor() {
        drive(loop -> startAll(ReactorLoop.schedulers(loop).timers()));
    }

    @Benchmark
    public void reactorsOwn() {
        VirtualTimeScheduler scheduler = VirtualTimeScheduler.create();
        startAll(scheduler);
        scheduler.advanceTimeBy(Duration.ofMillis(DURATIONS));
    }

    @Benchmark
    public void rx() {
        drive(loop -> startAll(RxLoop.schedulers(loop).timers()));
    }

    @Benchmark
    public void rxsOwn() {
        TestScheduler scheduler = new TestScheduler();
        startAll(scheduler);
        scheduler.advanceTimeBy(DURATIONS, MILLISECONDS);
    }

    @Benchmark
    public void coroutines() {
        drive(loop -> CoroutineWorkloads.delayOnLoop(loop, MILLION, index -> duration(index, DURATIONS)));
    }

    @Benchmark
    public void coroutinesOwn() {
        CoroutineWorkloads.delayOnTestScheduler(MILLION, index -> duration(index, DURATIONS));
    }

    private static void drive(Consumer<PhaseLoop> main) {
        try (LoopDriver driver = PhaseLoop.builder().driver()) {
            main.accept(driver.loop());
            driver.advanceBy(Duration.ofMillis(DURATIONS));
        }
    }

    private static void startAll(reactor.core.scheduler.Scheduler scheduler) {
        startAll((task, millis) -> scheduler.schedule(task, millis, MILLISECONDS));
    }

    /** On one worker, which is the cheaper way for RxJava's own test scheduler. */
    private static void startAll(io.reactivex.rxjava3.core.Scheduler scheduler) {
        var worker = scheduler.createWorker();
        startAll((task, millis) -> worker.schedule(task, millis, MILLISECONDS));
    }

    private static void startAll(ObjLongConsumer<Runnable> start) {
        Countdown countdown = new Countdown(MILLION, () -> {});
        for (int i = 0; i < MILLION; i++) {
            start.accept(countdown.task(i), duration(i, DURATIONS));
        }
    }
}
