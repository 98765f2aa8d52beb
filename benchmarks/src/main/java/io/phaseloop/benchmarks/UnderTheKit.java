package io.phaseloop.benchmarks;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.reactor.ReactorLoop;
import io.phaseloop.rxjava.RxLoop;
import io.phaseloop.test.DynamicLoopTest;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.schedulers.TestScheduler;
import java.time.Duration;
import java.util.function.Consumer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import reactor.core.publisher.Flux;
import reactor.test.scheduler.VirtualTimeScheduler;

/** Long tests, each from the making of its loop to the kit's last check. */
@OperationsPerInvocation(UnderTheKit.STEPS)
public class UnderTheKit {
    static final int STEPS = 100_000;

    private static final Duration TICK = Duration.ofMillis(1);
    private static final Duration ALL_TICKS = TICK.multipliedBy(STEPS);

    @Benchmark
    public void rxTimers() throws Throwable {
        test(driver -> timersInTurn(RxLoop.schedulers(driver.loop()).timers(), () -> driver.advanceBy(ALL_TICKS)));
    }

    @Benchmark
    public void rxTimersOnItsOwn() {
        TestScheduler scheduler = new TestScheduler();
        timersInTurn(scheduler, () -> scheduler.advanceTimeBy(STEPS, MILLISECONDS));
    }

    @Benchmark
    public void interval() throws Throwable {
        test(UnderTheKit::ticks);
    }

    @Benchmark
    public void intervalOnABareDriver() {
        drive(UnderTheKit::ticks);
    }

    @Benchmark
    public void intervalOnItsOwn() {
        VirtualTimeScheduler scheduler = VirtualTimeScheduler.create();
        ticks(scheduler, () -> scheduler.advanceTimeBy(ALL_TICKS));
    }

    @Benchmark
    public void links() throws Throwable {
        test(UnderTheKit::chain);
    }

    @Benchmark
    public void linksOnABareDriver() {
        drive(UnderTheKit::chain);
    }

    private static void test(Consumer<LoopDriver> body) throws Throwable {
        DynamicLoopTest.loopTest("benchmark", (driver, log) -> body.accept(driver))
                .getExecutable()
                .execute();
    }

    private static void drive(Consumer<LoopDriver> body) {
        try (LoopDriver driver = PhaseLoop.builder().driver()) {
            body.accept(driver);
        }
    }

    private static void timersInTurn(Scheduler scheduler, Runnable advance) {
        var count = Observable.range(0, STEPS)
                .concatMap(step -> Observable.timer(1, MILLISECONDS, scheduler))
                .count()
                .test();
        advance.run();
        count.assertResult((long) STEPS);
    }

    private static void ticks(LoopDriver driver) {
        ticks(ReactorLoop.schedulers(driver.loop()).timers(), () -> driver.advanceBy(ALL_TICKS));
    }

    private static void ticks(reactor.core.scheduler.Scheduler scheduler, Runnable advance) {
        var count = Flux.interval(TICK, scheduler).take(STEPS).count().toFuture();
        advance.run();
        if (!count.isDone()) {
            throw new IllegalStateException("The interval has not ticked " + STEPS + " times.");
        }
    }

    private static void chain(LoopDriver driver) {
        Promise<Boolean> last = Promise.resolve(true);
        for (int link = 0; link < STEPS; link++) {
            last = last.then(value -> !value);
        }
        driver.await(last);
    }
}
