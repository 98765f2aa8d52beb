package io.phaseloop.internal.thread;

import io.phaseloop.LoopClosedException;
import io.phaseloop.internal.MemoryReserve;
import io.phaseloop.internal.Nanos;
import io.phaseloop.spi.Admission;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** How far a loop is with closing, whether it was aborted, and so what it admits. Any thread, unless noted. */
public final class LoopState {
    private enum Stage {
        OPEN,
        /** Shut down, but the loop has not acted on it yet. */
        SHUT_DOWN,
        FINISHING,
        CUT
    }

    /** The loop whose offloaded work this thread is doing. */
    private static final ThreadLocal<@Nullable LoopState> WORKING_FOR = new ThreadLocal<>();

    private final String name;
    private final Inbox inbox;
    private final Duration gracePeriod;
    private final CallCounts calls = new CallCounts();

    /** The scheduler delays that closing would wait for. Only the loop writes it. */
    private final AtomicInteger delays = new AtomicInteger();

    private volatile boolean delaysArriving;

    // Written under the lock.
    private volatile Stage stage = Stage.OPEN;
    private volatile boolean firstStageSkipped;
    private volatile long shutdownNanos = Nanos.NEVER;
    private volatile @Nullable LoopClosedException cutException;
    private volatile @Nullable Throwable abortCause;

    /** The one thing that the loop reads between any two callbacks. */
    private volatile boolean needsAttention;

    private volatile Runnable betweenCallbacks = () -> {};

    /** Whether the outcome is fixed, so that a further failure can no longer be reported as it. Guarded by the lock. */
    private boolean decided;

    public LoopState(String name, Inbox inbox, Duration gracePeriod) {
        this.name = name;
        this.inbox = inbox;
        this.gracePeriod = gracePeriod;
        MemoryReserve.fill();
    }

    public String name() {
        return name;
    }

    public boolean admits(Admission admission) {
        return inbox.isAccepting()
                && (stage == Stage.OPEN || admitsWhileClosing(admission))
                && (admission == Admission.ALWAYS || admission == Admission.UNLIMITED || inbox.hasRoom());
    }

    private boolean admitsWhileClosing(Admission admission) {
        return admission == Admission.ALWAYS
                || (admission != Admission.CALL && (expectsContinuations() || comesFromAwaitedWork()));
    }

    /** Not in the last fifth of the grace period, so that an endless stream is stopped before the loop is aborted. */
    private boolean comesFromAwaitedWork() {
        return equals(WORKING_FOR.get()) && !firstStageSkipped && Nanos.now() < cutDeadlineNanos();
    }

    /** Runs offloaded work. Closing waits for it, and so admits the scheduler tasks that bring its results back. */
    public void runOffloaded(Runnable work) {
        LoopState outer = WORKING_FOR.get();
        WORKING_FOR.set(this);
        try {
            work.run();
        } finally {
            WORKING_FOR.set(outer);
        }
    }

    private boolean expectsContinuations() {
        Stage now = stage;
        // In this order, since a delay is counted before it stops arriving.
        return now != Stage.CUT
                && !firstStageSkipped
                && (calls.outstanding() > 0 || (now == Stage.SHUT_DOWN && delaysArriving) || hasDelays());
    }

    /** Whether the loop is closing or has ended. */
    public boolean isShutdown() {
        return stage != Stage.OPEN || !inbox.isAccepting();
    }

    /** Whether the loop has acted on a shutdown. */
    public boolean isClosing() {
        Stage now = stage;
        return now == Stage.FINISHING || now == Stage.CUT;
    }

    public boolean isCut() {
        return stage == Stage.CUT;
    }

    /** Starts the grace period. Returns whether this call did that. */
    public synchronized boolean shutDown() {
        boolean first = stage == Stage.OPEN;
        if (first) {
            shutdownNanos = Nanos.now();
            stage = Stage.SHUT_DOWN;
        }
        return first;
    }

    /** Gives up the first stage of closing. Returns whether this call did that. */
    public synchronized boolean skipFirstStage() {
        boolean first = !firstStageSkipped;
        firstStageSkipped = true;
        return first;
    }

    /** Loop thread only. */
    public synchronized void beginFinishing() {
        stage = Stage.FINISHING;
    }

    /** Loop thread only. */
    public synchronized void cut(LoopClosedException why) {
        cutException = why;
        stage = Stage.CUT;
    }

    /** What the waits that the cut ends all fail with. Null before it. */
    public @Nullable LoopClosedException cutException() {
        return cutException;
    }

    /** The real time in which resources may wind down after the last callback, short of the deadline for an abort. */
    public long windDownNanos() {
        long left = abortDeadlineNanos() - Nanos.now() - Nanos.of(gracePeriod) / 10;
        return Math.max(0, Math.min(left, finishingNanos()));
    }

    public Duration gracePeriod() {
        return gracePeriod;
    }

    /** How long the first stage may take: four fifths of the grace period. */
    public long finishingNanos() {
        return Nanos.of(gracePeriod) / 5 * 4;
    }

    /** On the system clock. Never, unless the loop is shut down. */
    public long cutDeadlineNanos() {
        return Nanos.plus(shutdownNanos, finishingNanos());
    }

    /** On the system clock. Never, unless the loop is shut down. */
    public long abortDeadlineNanos() {
        return Nanos.plus(shutdownNanos, Nanos.of(gracePeriod));
    }

    public CallCounts calls() {
        return calls;
    }

    public void callEnded() {
        calls.ended();
        wakeIfFinishing();
    }

    /** For a call that was counted as arriving. It may have been cancelled already, so that no end will follow. */
    public void callRefused() {
        calls.notArriving();
        wakeIfFinishing();
    }

    /** A closing loop may be asleep, and waiting for nothing but one call. */
    private void wakeIfFinishing() {
        if (stage != Stage.OPEN && stage != Stage.CUT && inbox.isAccepting()) {
            inbox.enqueue(() -> {});
        }
    }

    /** Loop thread only. It publishes nothing else, so it needs no fence. */
    public void addDelays(int change) {
        delays.setOpaque(delays.getPlain() + change);
    }

    public boolean hasDelays() {
        return delays.get() > 0;
    }

    void setDelaysArriving(boolean arriving) {
        delaysArriving = arriving;
    }

    /** Stops the loop after the current callback. Returns false if its outcome is already fixed. */
    public boolean abort(Throwable cause) {
        MemoryReserve.releaseFor(cause);
        synchronized (this) {
            if (decided) {
                return false;
            }
            decided = true;
            abortCause = cause;
        }
        needsAttention = true;
        inbox.beginAborting();
        return true;
    }

    public synchronized void fixOutcome() {
        decided = true;
    }

    public @Nullable Throwable abortCause() {
        return abortCause;
    }

    /** Has the loop run the action between any two callbacks from now on, even inside an endless nextTick chain. */
    public void runBetweenCallbacks(Runnable action) {
        betweenCallbacks = action;
        needsAttention = true;
    }

    /** Whether the loop is aborted, or has an action to run {@link #betweenCallbacks()}. */
    public boolean needsAttention() {
        return needsAttention;
    }

    public Runnable betweenCallbacks() {
        return betweenCallbacks;
    }

    public LoopClosedException closedException() {
        return closedException("this work could finish");
    }

    public LoopClosedException closedException(String before) {
        Throwable cause = abortCause;
        if (cause == null && stage == Stage.OPEN) {
            return new LoopClosedException(
                    name,
                    this + " ran dry before " + before
                            + ". To wait for another thread, hold a keepAlive(), or use an adapter's run() or toPromise().",
                    null);
        }
        return new LoopClosedException(
                name, this + (cause == null ? " was closed" : " was aborted") + " before " + before + ".", cause);
    }

    /** The loop, as messages name it. */
    @Override
    public String toString() {
        return "loop \"" + name + "\"";
    }
}
