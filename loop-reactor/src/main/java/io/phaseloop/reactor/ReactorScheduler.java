package io.phaseloop.reactor;

import io.phaseloop.PhaseLoop;
import io.phaseloop.PhaseScheduler;
import io.phaseloop.spi.Admission;
import io.phaseloop.spi.Clocks;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Scannable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;

/** One view of one phase, or of the loop's offload threads. Disposing it ends its own tasks and workers, and nothing else. */
final class ReactorScheduler implements Scheduler, Scannable {
    final io.phaseloop.spi.Worker root;
    private final PhaseLoop loop;
    private final ReactorWorker direct;

    private ReactorScheduler(io.phaseloop.spi.Worker root) {
        this.root = root;
        this.loop = root.loop();
        this.direct = new ReactorWorker(this, root);
    }

    static Scheduler of(PhaseScheduler phase) {
        return new ReactorScheduler(new io.phaseloop.spi.Worker(phase, Admission.LIMITED));
    }

    static Scheduler offloading(PhaseLoop loop) {
        return new ReactorScheduler(io.phaseloop.spi.Worker.offloading(loop, Admission.LIMITED));
    }

    @Override
    public Disposable schedule(Runnable task) {
        return direct.schedule(task);
    }

    @Override
    public Disposable schedule(Runnable task, long delay, TimeUnit unit) {
        return direct.schedule(task, delay, unit);
    }

    @Override
    public Disposable schedulePeriodically(Runnable task, long initialDelay, long period, TimeUnit unit) {
        return direct.schedulePeriodically(task, initialDelay, period, unit);
    }

    @Override
    public Worker createWorker() {
        return new ReactorWorker(this, root.newChild());
    }

    @Override
    public long now(TimeUnit unit) {
        return Clocks.now(loop.clock(), unit, Scheduler.super::now);
    }

    @Override
    public void init() {
        if (root.isDisposed() || root.isDraining()) {
            throw new IllegalStateException(
                    "init() cannot restart the disposed " + this + ". Get a new one from ReactorLoop.");
        }
    }

    @Override
    public void dispose() {
        root.dispose();
    }

    @Override
    public Mono<Void> disposeGracefully() {
        return Mono.create(sink -> root.disposeGracefully().thenRun(sink::success));
    }

    @Override
    public boolean isDisposed() {
        return root.isDisposed() || root.isDraining() || loop.isTerminated();
    }

    @Override
    @SuppressWarnings("rawtypes") // As Reactor declares it.
    public @Nullable Object scanUnsafe(Attr key) {
        return Attr.CAPACITY.equals(key) && !root.isOffloading() ? Integer.valueOf(1) : Scans.ofScheduler(this, key);
    }

    @Override
    public String toString() {
        return root.toString();
    }
}
