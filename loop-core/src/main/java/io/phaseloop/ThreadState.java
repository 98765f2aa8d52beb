package io.phaseloop;

import org.jspecify.annotations.Nullable;

/** What belongs to one thread. A loop keeps a direct reference to its thread's, to spare the lookup. */
final class ThreadState {
    private static final ThreadLocal<ThreadState> CURRENT = ThreadLocal.withInitial(ThreadState::new);

    @Nullable
    LoopHost host;

    /** Null for none, which is the fast path of every scheduling call. */
    AsyncLocal.@Nullable Snapshot values;

    static ThreadState get() {
        return CURRENT.get();
    }

    /** Makes this the state of the calling thread, which is new. */
    void install() {
        CURRENT.set(this);
    }
}
