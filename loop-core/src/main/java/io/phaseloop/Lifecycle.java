package io.phaseloop;

import io.phaseloop.LoopPort.Admission;
import io.phaseloop.LoopPort.Droppable;
import io.phaseloop.internal.Log;
import io.phaseloop.internal.MemoryReserve;
import io.phaseloop.internal.Nanos;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** How a loop ends: by closing, by abort, or by force when a callback will not return. Any thread, unless noted. */
final class Lifecycle {
    /** How long an aborted loop has to reach its next checkpoint before it is taken to be blocked. */
    private static final long UNWIND_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private static final long ANNOUNCE_NANOS = TimeUnit.SECONDS.toNanos(2);

    final CloseNotices notices;
    private final Engine engine;
    private final Duration gracePeriod;
    private final CountDownLatch over = new CountDownLatch(1);
    private final LoopFuture<Void> terminated;
    private final AtomicBoolean forced = new AtomicBoolean();

    private volatile long graceEndsNanos = Nanos.NEVER;
    private volatile @Nullable Throwable abortCause;

    /** Whether the outcome is fixed, so that a further failure can no longer be reported as it. Guarded by the lock. */
    private boolean decided;

    // Loop thread only.
    private boolean closing;
    private int unheardDelays;

    Lifecycle(Engine engine, Duration gracePeriod) {
        this.engine = engine;
        this.gracePeriod = gracePeriod;
        this.notices = new CloseNotices(engine);
        this.terminated = new LoopFuture<>(engine);
        MemoryReserve.fill();
    }

    /** A view of its own for each caller, so that none can complete it for the others. */
    CompletionStage<Void> terminated() {
        LoopFuture<Void> view = new LoopFuture<>(engine);
        var unused = terminated.whenComplete(view::settle);
        return view;
    }

    @Nullable
    Throwable abortCause() {
        return abortCause;
    }

    /** Loop thread only. Whether the loop has acted on a shutdown. */
    boolean isClosing() {
        return closing;
    }

    void shutdown() {
        synchronized (this) {
            if (graceEndsNanos == Nanos.NEVER) {
                graceEndsNanos = Nanos.plus(LoopClock.system().nanoTime(), Nanos.of(gracePeriod));
            }
        }
        boolean first = engine.inbox.beginClosing();
        // In a callback it takes effect before any timer. Otherwise it queues behind the work accepted before it.
        if (engine.inLoop()) {
            engine.runner.ticks.add(this::beginClosing);
        }
        if (first) {
            engine.inbox.offer(this::beginClosing, Admission.ALWAYS);
        }
    }

    private void beginClosing() {
        if (!closing) {
            closing = true;
            notices.tellClosing();
            engine.timers.refuseDelays(this::dropDelayed);
        }
    }

    /** Waits, through interrupts, for a loop that is shutting down. */
    void awaitEnd() {
        if (!awaitOver(graceEndsNanos - LoopClock.system().nanoTime())) {
            force();
            // Bounded, because this may be a waiter's callback on the very thread that is announcing the end.
            awaitOver(ANNOUNCE_NANOS);
        }
    }

    /** Whether closing has used half of its grace period. */
    boolean isShortOfTime() {
        return graceEndsNanos != Nanos.NEVER
                && graceEndsNanos - LoopClock.system().nanoTime() < Nanos.of(gracePeriod) / 2;
    }

    boolean isOverdue() {
        return LoopClock.system().nanoTime() >= graceEndsNanos && !forced.get() && over.getCount() > 0;
    }

    /** Ends a loop that has outlasted its grace period, without its help if need be. */
    void force() {
        if (!forced.compareAndSet(false, true)) {
            return;
        }
        String problem = engine.loop + " did not finish closing within " + gracePeriod.toMillis() + " ms";
        String state = " and is aborted. It drops " + engine.describeQueued() + ". Its thread was in the "
                + engine.runner.phase() + " phase:" + Log.lines(engine.thread.getStackTrace());
        try {
            if (abort(new LoopClosedException(problem + ", and was aborted.", null))) {
                Log.warn(problem + state);
            }
        } finally {
            if (!awaitOver(UNWIND_NANOS)) {
                announceEnd();
            }
        }
    }

    /** Stops the loop after the current callback. Returns false if its outcome is already fixed. */
    boolean abort(Throwable cause) {
        MemoryReserve.releaseFor(cause);
        synchronized (this) {
            if (decided) {
                return false;
            }
            decided = true;
            abortCause = cause;
        }
        engine.runner.halt();
        engine.inbox.beginAborting();
        return true;
    }

    /** Loop thread only. A loop's own thread is never interrupted, so there the flag can only be a callback's litter. */
    void interrupted() {
        if (engine.mode == Engine.Mode.STARTED) {
            Thread.interrupted();
        } else {
            abort(new LoopClosedException(
                    engine.loop + " was aborted because its thread was interrupted.", new InterruptedException()));
        }
    }

    /** Loop thread only. A timer that closing has cancelled. */
    void dropDelayed(Runnable callback) {
        if (Binder.expectsNotice(callback)) {
            engine.errors.guard(() -> {
                if (!Droppable.drop(callback)) {
                    unheardDelays++;
                }
            });
        }
    }

    /** Loop thread only, once it takes no more work. */
    void finish() {
        synchronized (this) {
            decided = true;
        }
        try {
            engine.dropAll(this::drop);
            engine.channels.close();
            if (unheardDelays > 0) {
                Log.warn("Closing " + engine.loop + " cancelled " + unheardDelays
                        + " delayed or periodic scheduler task(s). Operators that were waiting on them hear nothing:"
                        + " dispose their subscriptions before closing.");
            }
        } finally {
            announceEnd();
        }
    }

    private void drop(Runnable callback) {
        if (callback instanceof Droppable droppable) {
            engine.errors.guard(droppable::dropped);
        }
    }

    private void announceEnd() {
        try {
            notices.tellEnded();
        } finally {
            terminated.settle(null, abortCause);
            over.countDown();
        }
    }

    LoopClosedException closedException(String before) {
        Throwable cause = abortCause;
        if (cause == null && graceEndsNanos == Nanos.NEVER) {
            return new LoopClosedException(
                    engine.loop + " ran dry before " + before
                            + ". To wait for another thread, hold a keepAlive(), or use an adapter's run() or toPromise().",
                    null);
        }
        return new LoopClosedException(
                engine.loop + (cause == null ? " was closed" : " was aborted") + " before " + before + ".", cause);
    }

    private boolean awaitOver(long nanos) {
        long start = System.nanoTime();
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return over.await(nanos - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
                } catch (InterruptedException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
