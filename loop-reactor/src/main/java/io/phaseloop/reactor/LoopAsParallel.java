package io.phaseloop.reactor;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Registration;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/**
 * Makes {@code Schedulers.parallel()}, which the time operators use, a loop's timers scheduler.
 *
 * <p>A new factory empties Reactor's cache of all three shared schedulers, and also serves {@code newParallel(...)} and
 * its kin. So this one answers the first call of each kind, which is made at once to refill the cache: with the loop
 * for parallel, and with the shared schedulers as they were for the other two. Later calls get real threads.
 */
final class LoopAsParallel implements Schedulers.Factory {
    private final AtomicReference<@Nullable Scheduler> parallel;
    private final AtomicReference<@Nullable Scheduler> single = new AtomicReference<>(Schedulers.single());
    private final AtomicReference<@Nullable Scheduler> elastic = new AtomicReference<>(Schedulers.boundedElastic());

    private LoopAsParallel(PhaseLoop loop) {
        this.parallel =
                new AtomicReference<>(new ReactorScheduler(loop.schedulers().timers()) {
                    /** Restoring the factory disposes of this, which would strand the timers of chains that are running. */
                    @Override
                    public void dispose() {}
                });
    }

    static Registration install(PhaseLoop loop) {
        Schedulers.Snapshot before = Schedulers.setFactoryWithSnapshot(new LoopAsParallel(loop));
        Schedulers.parallel();
        Schedulers.single();
        Schedulers.boundedElastic();
        return () -> Schedulers.resetFrom(before);
    }

    @Override
    public Scheduler newParallel(int parallelism, ThreadFactory threads) {
        return firstTime(parallel, () -> Schedulers.Factory.super.newParallel(parallelism, threads));
    }

    @Override
    public Scheduler newSingle(ThreadFactory threads) {
        return firstTime(single, () -> Schedulers.Factory.super.newSingle(threads));
    }

    @Override
    public Scheduler newBoundedElastic(int threadCap, int taskCap, ThreadFactory threads, int ttlSeconds) {
        return firstTime(
                elastic, () -> Schedulers.Factory.super.newBoundedElastic(threadCap, taskCap, threads, ttlSeconds));
    }

    @Override
    public Scheduler newThreadPerTaskBoundedElastic(int threadCap, int taskCap, ThreadFactory threads) {
        return firstTime(
                elastic, () -> Schedulers.Factory.super.newThreadPerTaskBoundedElastic(threadCap, taskCap, threads));
    }

    private static Scheduler firstTime(AtomicReference<@Nullable Scheduler> shared, Supplier<Scheduler> later) {
        Scheduler first = shared.getAndSet(null);
        return first == null ? later.get() : first;
    }
}
