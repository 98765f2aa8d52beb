package io.phaseloop;

import static io.phaseloop.internal.Checks.notNegative;
import static io.phaseloop.internal.Checks.required;

import io.phaseloop.internal.Nanos;
import io.phaseloop.internal.engine.Engine;
import io.phaseloop.internal.engine.LoopHost;
import io.phaseloop.internal.phase.VirtualPace;
import io.phaseloop.internal.phase.VirtualPace.Goal;
import io.phaseloop.internal.run.Listeners;
import io.phaseloop.internal.run.VirtualTime;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.thread.LoopThread;
import io.phaseloop.internal.thread.ThreadState;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs a loop on virtual time, a piece at a time. Get one from {@link LoopBuilder#driver()}.
 *
 * <p>The thread that made the driver is the loop's thread, and the only one that may advance it. Its code before the
 * first advance is {@link Phase#MAIN}. The loop pauses only in the poll phase, so code between advances is one poll
 * callback, drained when the next advance begins. Running dry does not end the loop.
 *
 * <p>With {@link VirtualClock#followingRealTime()}, the loop sleeps where it would move the clock, and serves sockets and
 * other threads meanwhile. An advance may then take {@link LoopBuilder#realTimeLimit} more than it was asked to.
 *
 * <p>An uncaught exception or unhandled rejection aborts the loop, and the advance throws it.
 */
public final class LoopDriver implements AutoCloseable {
    private final LoopHost host;
    private final PhaseLoop loop;
    private final LoopThread thread;
    private final LoopState state;
    private final Listeners listeners;
    private final VirtualClock clock;
    private final VirtualPace pace;
    private final boolean followsRealTime;

    LoopDriver(LoopHost host, PhaseLoop loop, Engine engine, VirtualClock clock) {
        this.host = host;
        this.loop = loop;
        this.thread = engine.thread;
        this.state = engine.state;
        this.listeners = engine.listeners;
        this.clock = clock;
        this.pace = (VirtualPace) engine.pace;
        this.followsRealTime = clock.time().followsRealTime();
        host.becomeCurrent();
    }

    /** The loop. Any thread. */
    public PhaseLoop loop() {
        return loop;
    }

    /** The loop's clock. Any thread. */
    public VirtualClock clock() {
        return clock;
    }

    /**
     * Makes an advance that has not ended after this many iterations abort the loop and name what keeps it going.
     * {@link #advanceBy} and {@link #advanceTo} count only since the clock last moved. By default there is no limit.
     */
    public void limitIterations(long iterations) {
        thread.check("limitIterations");
        if (iterations < 1) {
            throw new IllegalArgumentException("limitIterations() was given " + iterations + ". Pass at least 1.");
        }
        // The failure names the line that keeps the loop going, so that must not be left to a sample.
        pace.limitIterations(iterations, () -> listeners.sampleSitesAfter(Integer.MAX_VALUE));
    }

    /** Pretends that the current callback, or the code between advances, takes this long. Nothing runs meanwhile. */
    public void busy(Duration duration) {
        thread.check("busy");
        clock.busy(duration);
    }

    /**
     * Runs everything that is due up to and including the end of this time, and leaves the clock there. A busy callback
     * may carry the clock further; the loop then pauses at its next poll phase.
     */
    public void advanceBy(Duration duration) {
        advanceTo("advanceBy", Nanos.plus(clock.nanoTime(), Nanos.of(notNegative(duration, "advanceBy"))));
    }

    /** Like {@link #advanceBy}, to a time since the clock's start. The clock never goes back. */
    public void advanceTo(Duration elapsed) {
        advanceTo("advanceTo", Nanos.of(notNegative(elapsed, "advanceTo")));
    }

    /**
     * Like {@link #advanceTo}, but the clock moves only while a timer is set. So the time that is left can go to a timer
     * that another thread has yet to cause.
     */
    public void advanceUpTo(Duration elapsed) {
        long target = reachable(Nanos.of(notNegative(elapsed, "advanceUpTo")));
        advance("advanceUpTo", new Until(target) {
            @Override
            boolean movesClock() {
                return followsRealTime || pace.hasTimers();
            }
        });
        if (thread.inLoop() && pace.hasTimers()) {
            pace.jumpTo(target);
        }
    }

    private void advanceTo(String method, long nanos) {
        long target = reachable(nanos);
        advance(method, new Until(target));
        pace.jumpTo(target);
    }

    private static long reachable(long nanos) {
        return Math.min(nanos, VirtualTime.END_OF_TIME);
    }

    /**
     * Runs until no ref'd timer, queued callback or offloaded work is left, moving the clock as far as that takes. It
     * does not wait for sockets, bridged stages or keep-alives.
     */
    public void runUntilIdle() {
        advance("runUntilIdle", new Goal() {
            @Override
            public boolean pausesBefore(boolean ready, long wakeNanos) {
                return !ready && !pace.hasWorkAhead();
            }

            @Override
            public String awaited() {
                return "its timers and offloaded work";
            }
        });
    }

    /**
     * Runs one poll phase and the phases after it, and pauses in the next poll phase. If nothing is ready, poll moves
     * the clock to the next timer. The first advance begins with main's drain and the timers that are already due.
     */
    public void runOneIteration() {
        advance("runOneIteration", new Goal() {
            private int polls;

            @Override
            public boolean isReached() {
                return polls++ > 0;
            }

            @Override
            public @Nullable String awaited() {
                return null;
            }
        });
    }

    /**
     * Runs until the first poll phase after the promise has settled, and returns its value or throws its reason. With
     * no timer left, it waits in real time for other threads and sockets, up to {@link LoopBuilder#realTimeLimit}.
     */
    public <T extends @Nullable Object> T await(Promise<T> promise) {
        checkMayAdvance("await");
        return await(required(promise, "await", "promise").toFuture());
    }

    /** Like {@link #await(Promise)}, for a stage that any thread may complete. */
    public <T extends @Nullable Object> T await(CompletionStage<T> stage) {
        checkMayAdvance("await");
        CompletableFuture<Settled<T>> outcome = new CompletableFuture<>();
        var unused = required(stage, "await", "stage").whenComplete((value, failure) -> {
            outcome.complete(Settled.ofStage(value, failure));
            if (!thread.inLoop()) {
                thread.deliver(() -> {});
            }
        });
        advance("await", new Goal() {
            @Override
            public boolean isReached() {
                return outcome.isDone();
            }

            @Override
            public String awaited() {
                return "what await() was given";
            }
        });
        if (!outcome.isDone()) {
            throw state.closedException("what await() was given had completed");
        }
        return outcome.join().getOrThrow();
    }

    /**
     * For a test helper with a thread of its own: runs until that thread has completed {@code done}, waiting as
     * {@link #await(Promise)} does. A virtual clock moves only while a timer is set, and never beyond {@code elapsed}. The
     * completion itself is no event of the loop's.
     */
    public void awaitUpTo(Duration elapsed, CompletableFuture<?> done) {
        long target = reachable(Nanos.of(notNegative(elapsed, "awaitUpTo")));
        var unused = required(done, "awaitUpTo", "future")
                .whenComplete((value, failure) -> LockSupport.unpark(thread.thread()));
        advance("awaitUpTo", new Goal() {
            @Override
            public boolean isReached() {
                return done.isDone();
            }

            @Override
            public long wakeNanos(long alarmNanos) {
                if (followsRealTime) {
                    return alarmNanos;
                }
                return pace.hasTimers() ? noLaterThan(target, alarmNanos) : Nanos.NEVER;
            }

            @Override
            public String awaited() {
                return "a signal, with all " + elapsed.toMillis() + " ms of virtual time that were granted";
            }
        });
        if (!done.isDone()) {
            throw state.closedException("what awaitUpTo() was given had completed");
        }
    }

    /** The alarm, or else the target, or never once the clock is there. */
    private long noLaterThan(long target, long alarmNanos) {
        if (alarmNanos <= target) {
            return alarmNanos;
        }
        return clock.nanoTime() < target ? target : Nanos.NEVER;
    }

    /** Closes the loop as {@link PhaseLoop#shutdownNow()} does, and runs it to its end. A second call does nothing. */
    @Override
    public void close() {
        if (!host.hasEnded()) {
            checkMayAdvance("close");
            loop.shutdownNow();
            advance("close", new Goal() {});
        }
    }

    private void advance(String method, Goal goal) {
        checkMayAdvance(method);
        pace.aimFor(method, goal);
        host.run(null);
    }

    private void checkMayAdvance(String method) {
        thread.check(method);
        ThreadState.refuseNesting(method);
    }

    /** Runs what is due by a time. A virtual clock pauses short of it, to make no iteration for the last jump. */
    private class Until implements Goal {
        private final long target;
        private final long askedNanos;

        Until(long target) {
            this.target = target;
            this.askedNanos = Math.max(0, target - clock.nanoTime());
        }

        boolean movesClock() {
            return true;
        }

        @Override
        public long wakeNanos(long alarmNanos) {
            if (!movesClock()) {
                return Nanos.NEVER;
            }
            return followsRealTime ? noLaterThan(target, alarmNanos) : alarmNanos;
        }

        @Override
        public boolean pausesBefore(boolean ready, long wakeNanos) {
            return wakeNanos > target && (!ready || (!followsRealTime && clock.nanoTime() > target));
        }

        @Override
        public long askedNanos() {
            return askedNanos;
        }

        @Override
        public String awaited() {
            return "its callbacks to stop coming";
        }
    }
}
