package io.phaseloop.internal.run;

import io.phaseloop.ActiveResource;
import io.phaseloop.KeepAlive;
import io.phaseloop.Origin;
import io.phaseloop.VirtualClock.Stalls;
import io.phaseloop.VirtualClock.Wait;
import io.phaseloop.internal.IntrusiveList;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.thread.LoopThread;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whatever keeps the loop alive without being in one of its queues.
 *
 * <p>Loop thread only, except {@link #acquire}. Other threads go through the inbox, so a hold that races with the end
 * of the loop is either refused or counted, like any task.
 */
public final class Holds {
    /** What a hold means to a closing loop. */
    public enum Kind {
        /** Nothing. */
        KEEP_ALIVE,
        /** An outcome from elsewhere, which could settle a call. */
        BRIDGE,
        /** Started, and will report back: awaited after the cut. */
        WORK,
        /** Both of those. Virtual time stands still for it. */
        OFFLOAD
    }

    private final LoopThread thread;
    private final LoopState state;
    private final Binder binder;
    private final @Nullable Stalls stalls;
    private final IntrusiveList<Hold> held = new IntrusiveList<>();
    private int bridgeCount;
    private int workCount;
    private int offloadCount;

    public Holds(LoopThread thread, LoopState state, Binder binder, @Nullable Stalls stalls) {
        this.stalls = stalls;
        this.thread = thread;
        this.state = state;
        this.binder = binder;
    }

    public KeepAlive acquire(String description, Kind kind) {
        return acquire(description, kind, kind == Kind.OFFLOAD ? Wait.OFFLOAD : null);
    }

    /** For a hold that stands for a wait, of which a test tool may want to know. */
    public KeepAlive acquire(String description, Kind kind, @Nullable Wait wait) {
        Hold hold = new Hold(kind, description, binder.origin(description));
        if (stalls != null && wait != null && hold.origin != null) {
            stalls.waitBegins(wait, hold.origin);
        }
        if (thread.inLoop()) {
            hold.apply();
        } else if ((kind == Kind.KEEP_ALIVE && state.isShutdown()) || !thread.deliver(hold::apply)) {
            throw thread.refusal();
        }
        return hold;
    }

    public boolean exist() {
        return held.size() > 0;
    }

    public boolean couldSettleACall() {
        return bridgeCount + offloadCount > 0;
    }

    /** How many are awaited after the cut. */
    public int awaitedCount() {
        return workCount + offloadCount;
    }

    public boolean hasOffloads() {
        return offloadCount > 0;
    }

    public List<ActiveResource> describe() {
        return held.stream()
                .map(hold -> new ActiveResource(hold.description, hold.origin == null ? null : hold.origin.site()))
                .toList();
    }

    private void set(Hold hold, boolean holding) {
        if (holding != held.contains(hold)) {
            if (holding) {
                held.linkLast(hold);
            } else {
                held.unlink(hold);
            }
            int change = holding ? 1 : -1;
            bridgeCount += hold.kind == Kind.BRIDGE ? change : 0;
            workCount += hold.kind == Kind.WORK ? change : 0;
            offloadCount += hold.kind == Kind.OFFLOAD ? change : 0;
        }
    }

    private final class Hold extends IntrusiveList.Node<Hold> implements KeepAlive {
        private final Kind kind;
        private final String description;
        private final @Nullable Origin origin;
        private boolean unreferenced;
        private volatile boolean released;

        Hold(Kind kind, String description, @Nullable Origin origin) {
            this.kind = kind;
            this.description = description;
            this.origin = origin;
        }

        @Override
        public KeepAlive ref() {
            return setReferenced("ref", true);
        }

        @Override
        public KeepAlive unref() {
            return setReferenced("unref", false);
        }

        @Override
        public boolean hasRef() {
            thread.check("hasRef");
            return !unreferenced;
        }

        @Override
        public void close() {
            if (!released) {
                released = true;
                thread.runOrDeliver(this::apply);
            }
        }

        private KeepAlive setReferenced(String method, boolean wanted) {
            thread.check(method);
            unreferenced = !wanted;
            apply();
            return this;
        }

        /** Tells the loop the present state, so that messages from several threads may arrive in any order. */
        private void apply() {
            set(this, !unreferenced && !released);
        }
    }
}
