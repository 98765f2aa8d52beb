package io.phaseloop.internal.thread;

import io.phaseloop.AsyncLocal;
import io.phaseloop.PhaseLoop;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What belongs to one thread: its loops and its {@link AsyncLocal} values. A thread that has neither has no state, so
 * that a container's thread does not keep our class loader. A loop refers to its thread's directly, to spare the lookup.
 */
public final class ThreadState {
    private static final ThreadLocal<@Nullable ThreadState> CURRENT = new ThreadLocal<>();

    /** Null for none, which is the fast path of every scheduling call. */
    public AsyncLocal.@Nullable Snapshot values;

    /** The current loop is last. Those before it are paused driven loops. */
    private List<PhaseLoop> loops = List.of();

    private @Nullable PhaseLoop current;
    private boolean inCallback;

    /** The calling thread's state, made if need be. */
    public static ThreadState get() {
        ThreadState state = CURRENT.get();
        if (state == null) {
            state = new ThreadState();
            state.install();
        }
        return state;
    }

    public static AsyncLocal.@Nullable Snapshot currentValues() {
        ThreadState state = CURRENT.get();
        return state == null ? null : state.values;
    }

    /** Makes these the calling thread's values, and returns those that it had. */
    public static AsyncLocal.@Nullable Snapshot swapValues(AsyncLocal.@Nullable Snapshot values) {
        ThreadState state = get();
        AsyncLocal.Snapshot outer = state.values;
        state.values = values;
        state.removeIfUnused();
        return outer;
    }

    public static @Nullable PhaseLoop currentLoop() {
        ThreadState state = CURRENT.get();
        return state == null ? null : state.current;
    }

    /** The calling thread's loop, which {@code method} needs. */
    public static PhaseLoop currentLoop(String method) {
        PhaseLoop loop = currentLoop();
        if (loop == null) {
            throw new IllegalStateException(method + "() needs a loop, but thread \""
                    + Thread.currentThread().getName()
                    + "\" is not running one. Call it inside PhaseLoop.run(), loop.execute() or loop.submit().");
        }
        return loop;
    }

    public static boolean isInCallback() {
        ThreadState state = CURRENT.get();
        return state != null && state.inCallback;
    }

    public static void refuseNesting(String method) {
        if (isInCallback()) {
            throw new IllegalStateException(method + "() was called inside a callback of " + currentLoop()
                    + ", which would block it. Schedule the work on that loop, or use PhaseLoop.start().");
        }
    }

    /** Makes this the state of the calling thread. */
    public void install() {
        CURRENT.set(this);
    }

    public void setInCallback(boolean running) {
        inCallback = running;
    }

    public void makeCurrent(PhaseLoop loop) {
        if (loops.isEmpty()) {
            loops = new ArrayList<>();
        }
        if (current != loop) {
            loops.remove(loop);
            loops.add(loop);
            current = loop;
        }
    }

    /** Forgets a loop that has been current. */
    public void remove(PhaseLoop loop) {
        loops.remove(loop);
        current = loops.isEmpty() ? null : loops.get(loops.size() - 1);
        removeIfUnused();
    }

    private void removeIfUnused() {
        if (values == null && current == null) {
            CURRENT.set(null);
        }
    }
}
