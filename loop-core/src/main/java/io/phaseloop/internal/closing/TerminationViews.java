package io.phaseloop.internal.closing;

import io.phaseloop.internal.bridge.LoopFuture;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.thread.LoopThread;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * The stages that {@code terminated()} hands out. Each caller gets its own, so that none can complete it for the others.
 * Those that nothing depends on must not pile up, so beyond a number they are held only weakly. Any thread.
 */
final class TerminationViews {
    private static final int FEWEST_TO_SWEEP = 256;

    private final LoopThread thread;
    private final LoopState state;

    // Guarded by the lock.
    private final Set<View> retained = new LinkedHashSet<>();
    private final Set<View> unused = Collections.newSetFromMap(new WeakHashMap<>());
    private int sweepAt = FEWEST_TO_SWEEP;
    private volatile boolean ended;

    TerminationViews(LoopThread thread, LoopState state) {
        this.thread = thread;
        this.state = state;
    }

    boolean hasEnded() {
        return ended;
    }

    CompletionStage<Void> newView() {
        View view = new View();
        if (!retain(view)) {
            view.settle();
        }
        return view;
    }

    void end() {
        List<View> due;
        synchronized (this) {
            ended = true;
            due = new ArrayList<>(unused);
            due.addAll(retained);
            unused.clear();
            retained.clear();
        }
        due.forEach(View::settle);
    }

    private synchronized boolean retain(View view) {
        if (ended) {
            return false;
        }
        if (retained.size() >= sweepAt) {
            retained.removeIf(CompletableFuture::isDone);
            List<View> idle = retained.stream().filter(View::isIdle).toList();
            idle.forEach(retained::remove);
            unused.addAll(idle);
            sweepAt = Math.max(FEWEST_TO_SWEEP, 2 * retained.size());
        }
        retained.add(view);
        return true;
    }

    private final class View extends LoopFuture<Void> {
        private volatile boolean hasDependents;

        View() {
            super(thread, null);
        }

        @Override
        public <U> CompletableFuture<U> newIncompleteFuture() {
            hasDependents = true;
            retain(this);
            return super.newIncompleteFuture();
        }

        /** {@code allOf} and its kin attach themselves without asking for a new future. */
        boolean isIdle() {
            return !hasDependents && getNumberOfDependents() == 0;
        }

        void settle() {
            Throwable cause = state.abortCause();
            if (cause == null) {
                complete(null);
            } else {
                fail(cause);
            }
        }
    }
}
