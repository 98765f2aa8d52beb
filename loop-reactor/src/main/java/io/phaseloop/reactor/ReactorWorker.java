package io.phaseloop.reactor;

import io.phaseloop.spi.SchedulerPort;
import io.phaseloop.spi.Worker;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Exceptions;
import reactor.core.Scannable;
import reactor.core.scheduler.Scheduler;

/** A loop's worker in Reactor's terms, where a refusal is thrown. */
final class ReactorWorker implements Scheduler.Worker, Scannable {
    private final Scheduler scheduler;
    private final Worker worker;

    /** Not the scheduler's disposal: {@code subscribeOn} swallows the refusal of a worker that says it is disposed. */
    private volatile boolean disposed;

    ReactorWorker(Scheduler scheduler, Worker worker) {
        this.scheduler = scheduler;
        this.worker = worker;
    }

    @Override
    public Disposable schedule(Runnable body) {
        ReactorTask task = new ReactorTask(body);
        return orReject(worker.schedule(task), task);
    }

    @Override
    public Disposable schedule(Runnable body, long delay, TimeUnit unit) {
        ReactorTask task = new ReactorTask(body);
        return orReject(worker.schedule(task, unit.toNanos(delay)), task);
    }

    @Override
    public Disposable schedulePeriodically(Runnable body, long initialDelay, long period, TimeUnit unit) {
        ReactorTask task = new ReactorTask(body);
        return orReject(worker.schedulePeriodically(task, unit.toNanos(initialDelay), unit.toNanos(period)), task);
    }

    @Override
    public void dispose() {
        disposed = true;
        worker.dispose();
    }

    @Override
    public boolean isDisposed() {
        return disposed;
    }

    @Override
    @SuppressWarnings("rawtypes") // As Reactor declares it.
    public @Nullable Object scanUnsafe(Attr key) {
        return Attr.PARENT.equals(key) ? scheduler : Scans.ofScheduler(this, key);
    }

    @Override
    public String toString() {
        return scheduler + ".worker";
    }

    private Disposable orReject(boolean accepted, ReactorTask task) {
        if (accepted) {
            return task;
        }
        throw worker.isDisposed() || worker.isDraining()
                ? Exceptions.failWithRejected()
                : SchedulerPort.of(worker.loop()).refusal();
    }
}
