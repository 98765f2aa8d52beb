package io.phaseloop;

import io.phaseloop.LoopPort.CloseNotice;
import io.phaseloop.internal.ShrinkingSet;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Those who must hear that the loop is closing, and that it has ended. Any thread may add and remove. */
final class CloseNotices {
    private final Engine engine;

    // Guarded by the lock, which is never held while a notice runs.
    private final ShrinkingSet<CloseNotice> notices = new ShrinkingSet<>();
    private boolean closing;
    private boolean ended;

    /** Those yet to hear that nothing is left to run, newest last. Null until that first happens. */
    private @Nullable Deque<CloseNotice> undrained;

    CloseNotices(Engine engine) {
        this.engine = engine;
    }

    /** Returns false if the loop has ended. */
    boolean add(CloseNotice notice) {
        boolean late;
        synchronized (this) {
            if (ended) {
                return false;
            }
            boolean added = notices.add(notice);
            if (added && undrained != null) {
                undrained.add(notice);
            }
            late = added && closing;
        }
        if (late) {
            engine.deliver(() -> tell(notice, CloseNotice::closing));
        }
        return true;
    }

    synchronized void remove(CloseNotice notice) {
        notices.remove(notice);
        // A loop that has come back to life may go on for ever, and must not retain those that left.
        if (undrained != null && undrained.size() > 2 * notices.size()) {
            undrained.removeIf(waiting -> !notices.contains(waiting));
        }
    }

    /** Loop thread only. */
    void tellClosing() {
        List<CloseNotice> due;
        synchronized (this) {
            closing = true;
            due = notices.toList();
        }
        due.forEach(notice -> tell(notice, CloseNotice::closing));
    }

    /**
     * Loop thread only. Tells the newest that has not heard, in a callback of its own, and returns false if there is none.
     * A chain subscribes from its end, so that is its source, whose failure the rest may yet turn into a value.
     */
    boolean tellNextDrained() {
        CloseNotice next = nextUndrained();
        if (next != null) {
            engine.runner.run(() -> tell(next, CloseNotice::drained));
        }
        return next != null;
    }

    private synchronized @Nullable CloseNotice nextUndrained() {
        if (undrained == null) {
            undrained = new ArrayDeque<>(notices.toList());
        }
        return undrained.pollLast();
    }

    private void tell(CloseNotice notice, Consumer<CloseNotice> news) {
        if (contains(notice)) {
            engine.errors.guard(() -> news.accept(notice));
        }
    }

    private synchronized boolean contains(CloseNotice notice) {
        return notices.contains(notice);
    }

    /** Tells each notice once, even if two threads call it. */
    void tellEnded() {
        List<CloseNotice> due;
        synchronized (this) {
            ended = true;
            due = notices.toList();
        }
        if (due.isEmpty()) {
            return;
        }
        // One for all: a stack trace for each of a million waiters could exhaust the heap.
        LoopClosedException why = engine.lifecycle.closedException("this work could finish");
        for (CloseNotice notice : due) {
            if (claim(notice)) {
                engine.errors.guard(() -> notice.ended(why));
            }
        }
    }

    private synchronized boolean claim(CloseNotice notice) {
        return notices.remove(notice);
    }
}
