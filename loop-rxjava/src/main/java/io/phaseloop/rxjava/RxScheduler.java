package io.phaseloop.rxjava;

import io.phaseloop.PhaseScheduler;
import io.phaseloop.spi.Admission;
import io.phaseloop.spi.Clocks;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.disposables.Disposable;
import java.util.concurrent.TimeUnit;

/** One view of one phase. Shutting it down ends its own tasks and workers, and nothing else. */
final class RxScheduler extends Scheduler {
    private final PhaseScheduler phase;

    /** The parent of all workers. Replaced when the scheduler is started again. */
    private volatile RxWorker direct;

    RxScheduler(PhaseScheduler phase) {
        this.phase = phase;
        this.direct = newRoot();
    }

    /** Unlimited, because an operator could not hear that the inbox was full. */
    private RxWorker newRoot() {
        return new RxWorker(this, new io.phaseloop.spi.Worker(phase, Admission.UNLIMITED));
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
        return Clocks.now(phase.loop().clock(), unit, super::now);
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
        return phase.toString();
    }
}
