package io.phaseloop.netty;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.netty.util.concurrent.DefaultPromise;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.ScheduledFuture;
import io.phaseloop.PhaseLoop;
import io.phaseloop.TimerHandle;
import io.phaseloop.spi.Droppable;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.spi.SchedulerPort;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One of Netty's scheduled tasks, on an unref'd timer. Any thread may use it as a future; the rest is the loop's. */
final class ScheduledTask<V> extends DefaultPromise<V> implements ScheduledFuture<V>, Droppable {
    enum Beat {
        ONCE,
        FIXED_RATE,
        FIXED_DELAY
    }

    /** Some seventy years, so that no sum with a reading of the clock overflows. */
    private static final long LONGEST_NANOS = Long.MAX_VALUE / 4;

    private final PhaseLoop loop;
    private final Set<ScheduledTask<?>> pending;
    private final Callable<V> work;
    private final Beat beat;
    private final long periodNanos;
    private long delayNanos;
    private volatile long deadlineNanos;
    private @Nullable TimerHandle timer;

    ScheduledTask(
            EventExecutor executor,
            PhaseLoop loop,
            Set<ScheduledTask<?>> pending,
            Callable<V> work,
            Beat beat,
            long delayNanos,
            long periodNanos) {
        super(executor);
        this.loop = loop;
        this.pending = pending;
        this.work = work;
        this.beat = beat;
        this.periodNanos = Math.min(periodNanos, LONGEST_NANOS);
        this.delayNanos = Math.max(0, Math.min(delayNanos, LONGEST_NANOS));
        this.deadlineNanos = loop.clock().nanoTime() + this.delayNanos;
    }

    void arm() {
        if (isDone() || !loop.inLoop() || executor().isShutdown()) {
            cancel(false);
            return;
        }
        pending.add(this);
        // A timer lasts whole milliseconds, so it starts as far back as makes it end at the deadline.
        long millis = Math.max(1, NANOSECONDS.toMillis(delayNanos + MILLISECONDS.toNanos(1) - 1));
        SchedulerPort port = SchedulerPort.of(loop);
        timer = port.startTimer(port.observe("Netty timer", this), millis, deadlineNanos - MILLISECONDS.toNanos(millis))
                .unref();
    }

    @Override
    public void run() {
        pending.remove(this);
        try {
            if (beat != Beat.ONCE) {
                runBeat();
            } else if (setUncancellable()) {
                trySuccess(work.call());
            }
        } catch (Throwable failure) {
            tryFailure(failure);
        }
    }

    private void runBeat() throws Exception {
        if (!isDone()) {
            work.call();
            delayNanos = periodNanos;
            deadlineNanos =
                    (beat == Beat.FIXED_RATE ? deadlineNanos : loop.clock().nanoTime()) + periodNanos;
            arm();
        }
    }

    @Override
    public boolean dropped() {
        cancel(false);
        return true;
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        boolean cancelled = super.cancel(mayInterruptIfRunning);
        if (cancelled) {
            LoopPort.of(loop).runOrDeliver(this::disarm);
        }
        return cancelled;
    }

    private void disarm() {
        pending.remove(this);
        if (timer != null) {
            timer.cancel();
        }
    }

    @Override
    public long getDelay(TimeUnit unit) {
        return unit.convert(Math.max(0, deadlineNanos - loop.clock().nanoTime()), NANOSECONDS);
    }

    @Override
    public int compareTo(Delayed other) {
        return other instanceof ScheduledTask<?> task
                ? Long.compare(deadlineNanos, task.deadlineNanos)
                : Long.compare(getDelay(NANOSECONDS), other.getDelay(NANOSECONDS));
    }
}
