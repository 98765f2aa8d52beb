package io.phaseloop.internal.closing;

import io.phaseloop.LoopClosedException;
import io.phaseloop.internal.Log;
import io.phaseloop.internal.Nanos;
import io.phaseloop.internal.bridge.Calls;
import io.phaseloop.internal.bridge.Offloads;
import io.phaseloop.internal.phase.Inventory;
import io.phaseloop.internal.run.CallbackRunner;
import io.phaseloop.internal.run.CloseNotices;
import io.phaseloop.internal.run.ErrorPolicy;
import io.phaseloop.internal.thread.Inbox;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.thread.LoopThread;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** The end of a loop: announcing it, waiting for it, and forcing it when a callback will not return. Any thread. */
public final class Ending {
    /** How long an aborted loop has to reach its next checkpoint before it is taken to be blocked. */
    private static final long UNWIND_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private static final long ANNOUNCE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final LoopThread thread;
    private final LoopState state;
    private final Inbox inbox;
    private final ErrorPolicy errors;
    private final CallbackRunner runner;
    private final Inventory inventory;
    private final Offloads offloads;
    private final CloseNotices notices;
    private final TerminationViews views;
    private final CountDownLatch over = new CountDownLatch(1);
    private final AtomicBoolean forced = new AtomicBoolean();

    public Ending(
            LoopThread thread,
            LoopState state,
            Inbox inbox,
            ErrorPolicy errors,
            CallbackRunner runner,
            Inventory inventory,
            Offloads offloads,
            CloseNotices notices) {
        this.thread = thread;
        this.state = state;
        this.inbox = inbox;
        this.errors = errors;
        this.runner = runner;
        this.inventory = inventory;
        this.offloads = offloads;
        this.notices = notices;
        this.views = new TerminationViews(thread, state);
    }

    public CompletionStage<Void> terminated() {
        return views.newView();
    }

    public boolean isTerminated() {
        return views.hasEnded();
    }

    /** Waits, through interrupts, for a loop that is shutting down. */
    public void await() {
        if (!awaitOver(state.abortDeadlineNanos() - Nanos.now())) {
            force();
            // Bounded, because this may be a waiter's callback on the very thread that is announcing the end.
            awaitOver(ANNOUNCE_NANOS);
        }
    }

    public boolean mayBeForced() {
        return !forced.get() && over.getCount() > 0;
    }

    /** Ends a loop that has outlasted its grace period, without its help if need be. */
    public void force() {
        if (!forced.compareAndSet(false, true)) {
            return;
        }
        String problem =
                state + " did not finish closing within " + state.gracePeriod().toMillis() + " ms";
        String losses = " and is aborted. It drops " + inventory.describeQueued() + ", and abandons "
                + inventory.backgroundWorkCount() + " piece(s) of background work. Its thread was in the "
                + runner.phase() + " phase:" + Log.lines(thread.thread().getStackTrace());
        try {
            if (state.abort(new LoopClosedException(state.name(), problem + ", and was aborted.", null))) {
                Log.warn(problem + losses);
            }
        } finally {
            if (!awaitOver(UNWIND_NANOS)) {
                announce();
            }
        }
    }

    public void announce() {
        try {
            offloads.abandon();
            notices.tellEnded();
            inbox.forEach(task -> errors.guard(() -> Calls.abandon(task)));
        } finally {
            views.end();
            over.countDown();
        }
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
