package io.phaseloop.internal.run;

import static java.util.Objects.requireNonNull;

import io.phaseloop.LoopClosedException;
import io.phaseloop.Registration;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.thread.LoopThread;
import io.phaseloop.spi.CloseNotice;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Those who must hear how the loop ends. Any thread may add and remove. The lock is never held while a notice runs.
 */
public final class CloseNotices {
    private static final Registration NOTHING = () -> {};

    private final LoopThread thread;
    private final LoopState state;
    private final ErrorPolicy errors;
    private final ReferenceQueue<CloseNotice> collected = new ReferenceQueue<>();

    // Guarded by the lock. The ring runs from those that have been drained to the newest that has not.
    private final Link ring = new Link(null, null, NOTHING);
    private boolean closing;
    private @Nullable LoopClosedException cut;
    private boolean ended;

    public CloseNotices(LoopThread thread, LoopState state, ErrorPolicy errors) {
        this.thread = thread;
        this.state = state;
        this.errors = errors;
        ring.drained = true;
    }

    public Registration retain(CloseNotice notice) {
        return add(new Link(null, notice, NOTHING), notice);
    }

    /** Holds the notice weakly. If it is collected, {@code whenCollected} is closed, on any thread. */
    public Registration addWeakly(CloseNotice notice, Registration whenCollected) {
        forgetCollected();
        return add(new Link(notice, null, whenCollected), notice);
    }

    public Registration addWeakly(CloseNotice notice) {
        return addWeakly(notice, NOTHING);
    }

    public void forgetCollected() {
        for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
            Link link = (Link) gone;
            if (remove(link)) {
                link.whenCollected.close();
            }
        }
    }

    private Registration add(Link link, CloseNotice notice) {
        boolean linked;
        boolean missedClosing;
        LoopClosedException missedCut;
        synchronized (this) {
            linked = !ended;
            missedClosing = closing;
            missedCut = cut;
            if (linked) {
                link.insertAfter(ring.older);
            }
        }
        if (!linked) {
            notice.ended(state.closedException("this work could start"));
        } else if (missedClosing) {
            thread.deliver(() -> {
                tell(link, CloseNotice::closing);
                if (missedCut != null) {
                    tell(link, late -> late.cut(missedCut));
                }
            });
        }
        return link;
    }

    /** Loop thread only. */
    public void tellClosing() {
        List<Link> due;
        synchronized (this) {
            closing = true;
            due = links();
        }
        due.forEach(link -> tell(link, CloseNotice::closing));
    }

    /** Loop thread only. */
    public void tellCut(LoopClosedException why) {
        List<Link> due;
        synchronized (this) {
            cut = why;
            due = links();
        }
        due.forEach(link -> tell(link, notice -> notice.cut(why)));
    }

    public synchronized boolean hasUndrained() {
        return !ring.older.drained;
    }

    /**
     * Loop thread only. Tells the newest that has not heard, if there is one. A chain subscribes from its end, so that is
     * its source, whose failure the rest may yet turn into a value.
     */
    public void tellNextDrained() {
        Link newest;
        synchronized (this) {
            newest = ring.older;
            if (newest.drained) {
                return;
            }
            newest.drained = true;
            newest.unlink();
            newest.insertAfter(ring);
        }
        tell(newest, CloseNotice::drained);
    }

    /** Tells each notice once, even if two threads call it. */
    public void tellEnded() {
        List<Link> due;
        synchronized (this) {
            ended = true;
            due = links();
        }
        // One for all: a stack trace for each of a million waiters could exhaust the heap.
        LoopClosedException why = due.isEmpty() ? null : state.closedException();
        for (Link link : due) {
            CloseNotice notice = link.notice();
            if (remove(link) && notice != null) {
                errors.guard(() -> notice.ended(requireNonNull(why)));
            }
        }
    }

    private List<Link> links() {
        List<Link> links = new ArrayList<>();
        for (Link link = ring.newer; link != ring; link = link.newer) {
            links.add(link);
        }
        return links;
    }

    private void tell(Link link, Consumer<CloseNotice> news) {
        CloseNotice notice = link.notice();
        if (notice != null) {
            errors.guard(() -> news.accept(notice));
        }
    }

    private synchronized boolean remove(Link link) {
        boolean present = link.newer != link;
        if (present) {
            link.unlink();
            link.retained = null;
        }
        return present;
    }

    private final class Link extends WeakReference<CloseNotice> implements Registration {
        private final Registration whenCollected;
        private @Nullable CloseNotice retained;
        private Link older = this;
        private Link newer = this;
        private boolean drained;

        Link(@Nullable CloseNotice weak, @Nullable CloseNotice retained, Registration whenCollected) {
            super(weak, collected);
            this.retained = retained;
            this.whenCollected = whenCollected;
        }

        /** Null once it has been removed or collected. */
        @Nullable
        CloseNotice notice() {
            synchronized (CloseNotices.this) {
                return retained != null || newer == this ? retained : get();
            }
        }

        @Override
        public void close() {
            remove(this);
        }

        void insertAfter(Link before) {
            older = before;
            newer = before.newer;
            newer.older = this;
            before.newer = this;
        }

        void unlink() {
            older.newer = newer;
            newer.older = older;
            older = this;
            newer = this;
        }
    }
}
