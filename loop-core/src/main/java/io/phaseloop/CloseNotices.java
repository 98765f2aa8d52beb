package io.phaseloop;

import io.phaseloop.LoopPort.CloseNotice;
import io.phaseloop.internal.ShrinkingSet;
import java.util.List;
import java.util.function.Consumer;

/** Those who must hear that the loop is closing, and that it has ended. Any thread may add and remove. */
final class CloseNotices {
    private final Engine engine;

    // Guarded by the lock, which is never held while a notice runs.
    private final ShrinkingSet<CloseNotice> notices = new ShrinkingSet<>();
    private boolean closing;
    private boolean ended;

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
            late = notices.add(notice) && closing;
        }
        if (late) {
            engine.deliver(() -> tell(notice, CloseNotice::closing));
        }
        return true;
    }

    synchronized void remove(CloseNotice notice) {
        notices.remove(notice);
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

    /** Loop thread only. */
    void tellDrained() {
        all().forEach(notice -> tell(notice, CloseNotice::drained));
    }

    private void tell(CloseNotice notice, Consumer<CloseNotice> news) {
        if (contains(notice)) {
            engine.errors.guard(() -> news.accept(notice));
        }
    }

    private synchronized List<CloseNotice> all() {
        return notices.toList();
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
