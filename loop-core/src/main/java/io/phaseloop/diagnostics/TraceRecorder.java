package io.phaseloop.diagnostics;

import io.phaseloop.CallbackRun;
import io.phaseloop.LoopBuilder;
import io.phaseloop.LoopListener;
import io.phaseloop.PhaseLoop;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the most recent callbacks of one loop. Pass it to {@link LoopBuilder#listener}, and take a {@link #trace()} at
 * any time, from any thread. It retains none of the callbacks themselves.
 */
public final class TraceRecorder implements LoopListener {
    private static final int DEFAULT_CAPACITY = 10_000;

    private final int capacity;

    // Guarded by this object's lock.
    private final Deque<Recording> recordings = new ArrayDeque<>();
    private @Nullable PhaseLoop loop;
    private long dropped;

    /** That of the loop's thread, kept to spare each callback the look-ups. */
    private Recording.@Nullable OpenRecordings stack;

    /** A recorder of the last 10,000 callbacks. */
    public TraceRecorder() {
        this(DEFAULT_CAPACITY);
    }

    /** A recorder of the last {@code capacity} callbacks. */
    public TraceRecorder(int capacity) {
        if (capacity < 1) {
            throw new IllegalArgumentException(
                    "TraceRecorder was given a capacity of " + capacity + ". Pass at least 1.");
        }
        this.capacity = capacity;
    }

    /** What has been recorded so far, including the callback that is running now. */
    public Trace trace() {
        PhaseLoop recorded;
        List<Recording> kept;
        long lost;
        synchronized (this) {
            recorded = loop;
            kept = List.copyOf(recordings);
            lost = dropped;
        }
        if (recorded == null) {
            return new Trace("", List.of(), 0);
        }
        long start = recorded.metrics().startNanos();
        return new Trace(
                recorded.name(), kept.stream().map(each -> each.toEntry(start)).toList(), lost);
    }

    /**
     * For the loop alone.
     *
     * @throws IllegalStateException if this recorder has been given to another loop before
     */
    @Override
    public synchronized void beforeCallback(CallbackRun run) {
        PhaseLoop current = PhaseLoop.current();
        if (stack == null) {
            loop = current;
            stack = Recording.onThisThread();
        } else if (!current.equals(loop)) {
            throw new IllegalStateException("This TraceRecorder records " + loop + ", so it cannot also record "
                    + current + ". Give each loop a recorder of its own.");
        }
        if (recordings.size() == capacity) {
            recordings.removeFirst();
            dropped++;
        }
        recordings.addLast(stack.open(run));
    }

    /** For the loop alone. */
    @Override
    public void afterCallback(CallbackRun run, long endNanos) {
        if (stack != null) {
            stack.close(run, endNanos);
        }
    }
}
