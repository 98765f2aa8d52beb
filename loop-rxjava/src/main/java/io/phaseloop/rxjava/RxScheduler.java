package io.phaseloop.rxjava;

import io.phaseloop.PhaseLoop;
import io.phaseloop.PhaseScheduler;
import io.phaseloop.spi.Admission;
import io.phaseloop.spi.Clocks;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.disposables.Disposable;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** One view of one phase, or of the loop's offload threads. Shutting it down ends its own tasks and workers, and nothing else. */
final class RxScheduler extends Scheduler {
    private final Function<Admission, io.phaseloop.spi.Worker> roots;

    /** The parent of all workers. Replaced when the scheduler is started again. */
    private volatile RxWorker direct;

    private RxScheduler(Function<Admission, io.phaseloop.spi.Worker> roots) {
        this.roots = roots;
        this.direct = newRoot();
    }

    static Scheduler of(PhaseScheduler phase) {
        return new RxScheduler(admission -> new io.phaseloop.spi.Worker(phase, admission));
    }

    static Scheduler offloading(PhaseLoop loop) {
        return new RxScheduler(admission -> io.phaseloop.spi.Worker.offloading(loop, admission));
    }

    /** Unlimited, because RxJava has no way to tell an operator that the inbox is full. */
    private RxWorker newRoot() {
        return new RxWorker(this, roots.apply(Admission.UNLIMITED));
    }

    io.phaseloop.spi.Worker root() {
        return direct.worker;
    }

    @Override
    public Worker createWorker() {
        return new RxWorker(this, root().newChild());
    }

    @Override
    public Disposable scheduleDirect(Runnable task) {
        return direct.schedule(task);
    }

    @Override
    public Disposable scheduleDirect(Runnable task, long delay, TimeUnit unit) {
        return direct.schedule(task, delay, unit);
    }

    @Override
    public Disposable schedulePeriodicallyDirect(Runnable task, long initialDelay, long period, TimeUnit unit) {
        return direct.schedulePeriodically(task, initialDelay, period, unit);
    }

    @Override
    public long now(TimeUnit unit) {
        return Clocks.now(root().loop().clock(), unit, super::now);
    }

    @Override
    public synchronized void start() {
        if (direct.isDisposed()) {
            direct = newRoot();
        }
    }

    @Override
    public void shutdown() {
        direct.dispose();
    }

    @Override
    public String toString() {
        return root().toString();
    }
}
