package io.phaseloop;

import io.phaseloop.LoopPort.Admission;
import io.phaseloop.internal.ShrinkingSet;
import java.util.List;

/**
 * Whatever keeps the loop alive without being in one of its queues.
 *
 * <p>Loop thread only, except {@link #acquire}. Other threads go through the inbox, so a hold that races with the end
 * of the loop is either refused or counted, like any task.
 */
final class Holds {
    enum Kind {
        /** Ignored once the loop is closing. */
        KEEP_ALIVE,
        /** Started, and will report back: closing waits for it. */
        WORK,
        /** Work for which virtual time stands still. */
        OFFLOAD
    }

    private final Engine engine;
    private final ShrinkingSet<KeepAlive> held = new ShrinkingSet<>();
    private int workCount;
    private int offloadCount;

    Holds(Engine engine) {
        this.engine = engine;
    }

    KeepAlive acquire(String description, Kind kind) {
        KeepAlive hold = new KeepAlive(engine, kind, description);
        if (engine.inLoop()) {
            hold.apply();
        } else if (!engine.inbox.offer(hold::apply, kind == Kind.KEEP_ALIVE ? Admission.UNLIMITED : Admission.ALWAYS)) {
            throw engine.refusal();
        }
        return hold;
    }

    void set(KeepAlive hold, boolean holding) {
        if (holding ? held.add(hold) : held.remove(hold)) {
            int change = holding ? 1 : -1;
            workCount += hold.kind == Kind.KEEP_ALIVE ? 0 : change;
            offloadCount += hold.kind == Kind.OFFLOAD ? change : 0;
        }
    }

    boolean keepLoopAlive(boolean closing) {
        return (closing ? workCount : held.size()) > 0;
    }

    int workCount() {
        return workCount;
    }

    boolean hasOffloads() {
        return offloadCount > 0;
    }

    List<KeepAlive> all() {
        return held.toList();
    }
}
