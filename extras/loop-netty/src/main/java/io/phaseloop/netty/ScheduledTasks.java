package io.phaseloop.netty;

import static io.phaseloop.spi.Arguments.required;

import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.Ticker;
import io.phaseloop.LoopClock;
import io.phaseloop.PhaseLoop;
import io.phaseloop.netty.ScheduledTask.Beat;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** The scheduled tasks of one event loop, and their time, which is the loop's. Any thread, unless noted. */
final class ScheduledTasks implements Ticker {
    private final EventExecutor executor;
    private final PhaseLoop loop;
    private final LoopClock clock;
    private final long originNanos;

    /** Loop thread only. */
    private final Set<ScheduledTask<?>> pending = new HashSet<>();

    ScheduledTasks(EventExecutor executor, PhaseLoop loop) {
        this.executor = executor;
        this.loop = loop;
        this.clock = loop.clock();
        this.originNanos = clock.nanoTime();
    }

    <V> ScheduledTask<V> once(Callable<V> work, long delayNanos) {
        return start(new ScheduledTask<>(executor, loop, pending, work, Beat.ONCE, delayNanos, 0));
    }

    ScheduledTask<?> repeat(String method, Runnable work, long delay, long period, TimeUnit unit, Beat beat) {
        required(unit, method, "unit");
        if (delay < 0 || period <= 0) {
            throw new IllegalArgumentException(method + "() was given an initial delay of " + delay
                    + " and a period of " + period + ". Pass a delay of zero or more, and a positive period.");
        }
        Callable<Object> call = Executors.callable(required(work, method, "task"));
        return start(
                new ScheduledTask<>(executor, loop, pending, call, beat, unit.toNanos(delay), unit.toNanos(period)));
    }

    private <V> ScheduledTask<V> start(ScheduledTask<V> task) {
        if (loop.inLoop() && !executor.isShutdown()) {
            task.arm();
        } else {
            executor.execute(task::arm);
        }
        return task;
    }

    /** Loop thread only. */
    void cancelAll() {
        List.copyOf(pending).forEach(task -> task.cancel(false));
    }

    @Override
    public long initialNanoTime() {
        return originNanos;
    }

    @Override
    public long nanoTime() {
        return clock.nanoTime() - originNanos;
    }

    @Override
    public void sleep(long delay, TimeUnit unit) throws InterruptedException {
        unit.sleep(delay);
    }
}
