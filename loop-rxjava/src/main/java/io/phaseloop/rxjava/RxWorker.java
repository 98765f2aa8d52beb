package io.phaseloop.rxjava;

import io.phaseloop.spi.SchedulerPort;
import io.phaseloop.spi.Worker;
import io.reactivex.rxjava3.core.Scheduler;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import java.util.concurrent.TimeUnit;

/** A loop's worker in RxJava's terms, where a refusal is a disposed handle and never an exception. */
final class RxWorker extends Scheduler.Worker {
    final Worker worker;
    private final Scheduler scheduler;

    RxWorker(Scheduler scheduler, Worker worker) {
        this.scheduler = scheduler;
        this.worker = worker;
    }

    @Override
    public Disposable schedule(Runnable body) {
        RxTask task = RxTask.of(body);
        return worker.schedule(task) ? task : refused();
    }

    @Override
    public Disposable schedule(Runnable body, long delay, TimeUnit unit) {
        RxTask task = RxTask.of(body);
        return worker.schedule(task, unit.toNanos(delay)) ? task : refused();
    }

    @Override
    public Disposable schedulePeriodically(Runnable body, long initialDelay, long period, TimeUnit unit) {
        RxTask task = RxTask.of(body);
        return worker.schedulePeriodically(task, unit.toNanos(initialDelay), unit.toNanos(period)) ? task : refused();
    }

    @Override
    public long now(TimeUnit unit) {
        return scheduler.now(unit);
    }

    @Override
    public void dispose() {
        worker.dispose();
    }

    @Override
    public boolean isDisposed() {
        return worker.isDisposed();
    }

    private Disposable refused() {
        if (!worker.isDisposed()) {
            RxJavaPlugins.onError(SchedulerPort.of(worker.loop()).refusal());
        }
        return Disposable.disposed();
    }
}
