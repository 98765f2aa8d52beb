package io.phaseloop.internal.run;

import io.phaseloop.AsyncLocal;
import io.phaseloop.ContextCarrier;
import io.phaseloop.Origin;
import io.phaseloop.internal.thread.LoopThread;
import io.phaseloop.internal.thread.ThreadState;
import io.phaseloop.spi.CallContext;
import io.phaseloop.spi.Droppable;
import org.jspecify.annotations.Nullable;

/**
 * Ties a callback to the moment at which it is scheduled: the context then, and its {@link Origin} for listeners. With
 * no context and no listeners a callback is queued as it is, so neither costs anything until it is used.
 */
public final class Binder {
    private final ThreadState threadState;
    private final LoopThread thread;
    private final ErrorPolicy errors;
    private final Listeners listeners;
    private final @Nullable ContextCarrier carrier;
    private final boolean alwaysBinds;

    /** The watchdog sets it without synchronizing: its probe can wait to be seen. */
    private boolean takesSlowPath;

    private volatile @Nullable StackProbe probe;

    public Binder(
            ThreadState threadState,
            LoopThread thread,
            ErrorPolicy errors,
            Listeners listeners,
            @Nullable ContextCarrier carrier) {
        this.threadState = threadState;
        this.thread = thread;
        this.errors = errors;
        this.listeners = listeners;
        this.carrier = carrier;
        this.alwaysBinds = listeners.exist() || carrier != null;
        this.takesSlowPath = alwaysBinds;
    }

    /** Loop thread only. For a Node-named method. */
    public Runnable bind(String kind, Runnable callback) {
        AsyncLocal.Snapshot values = threadState.values;
        return values == null && !takesSlowPath ? callback : new Bound(context(values), origin(kind), callback);
    }

    /** Loop thread only. For a callback that is registered now and queued later. Null if there is nothing to keep. */
    public @Nullable Binding capture(String kind) {
        AsyncLocal.Snapshot values = threadState.values;
        return values == null && !takesSlowPath ? null : new Binding(context(values), origin(kind));
    }

    /** Loop thread only. The cause is the callback that is running now. */
    public Runnable bind(Binding binding, Runnable callback) {
        Origin origin = binding.origin;
        return new Bound(binding.context, origin == null ? null : listeners.queued(origin), callback);
    }

    /** Loop thread only. For work of our own, which listeners do not see. */
    public Runnable bindContext(Runnable callback) {
        Context context = context(threadState.values);
        return Context.NONE.equals(context) ? callback : new Bound(context, null, callback);
    }

    /** Any thread. The calling thread's context. */
    public CallContext captureContext() {
        return context(ThreadState.currentValues());
    }

    /** Any thread. For a callback that runs in a context from {@link #captureContext()}. */
    public Runnable bind(String kind, CallContext context, Runnable callback) {
        Origin origin = origin(kind);
        return origin == null && Context.NONE.equals(context)
                ? callback
                : new Bound((Context) context, origin, callback);
    }

    /** Any thread. For {@code execute}, whose task takes the carried state but no values. */
    public Runnable carry(String kind, Runnable task) {
        return carrier == null ? observe(kind, task, null) : bind(kind, context(null), task);
    }

    /** Any thread. For a scheduler's task, which takes no context. The fallback is the site if no user's is calling. */
    public Runnable observe(String kind, Runnable task, @Nullable StackTraceElement fallback) {
        if (!takesSlowPath) {
            return task;
        }
        Origin origin = slowOrigin(kind, fallback);
        return origin == null && carrier == null ? task : new Bound(null, origin, task);
    }

    /** Any thread. Whether the loop has listeners. */
    public boolean isObserved() {
        return listeners.exist();
    }

    /** Any thread. Null without listeners. */
    public @Nullable Origin origin(String kind) {
        return takesSlowPath ? slowOrigin(kind, null) : null;
    }

    /** Any thread. Has the loop's next scheduling calls offer their stacks to the probe, until it takes one. */
    public void insert(StackProbe next) {
        probe = next;
        takesSlowPath = true;
    }

    /** The user's line that scheduled a queued callback, if it is known. */
    public static @Nullable StackTraceElement siteOf(@Nullable Runnable callback) {
        if (callback instanceof Bound bound) {
            return bound.origin == null ? null : bound.origin.site();
        }
        return callback instanceof Droppable droppable ? siteOf(droppable.wrapped()) : null;
    }

    /** The callback as it was given. */
    public static Runnable unbound(Runnable callback) {
        return callback instanceof Bound bound ? bound.callback : callback;
    }

    private Context context(AsyncLocal.@Nullable Snapshot values) {
        if (carrier != null) {
            return new Context(values, carrier.capture());
        }
        return values == null ? Context.NONE : new Context(values, null);
    }

    private @Nullable Origin slowOrigin(String kind, @Nullable StackTraceElement fallback) {
        StackProbe waiting = probe;
        if (waiting != null && thread.inLoop() && waiting.offerStack()) {
            probe = null;
            takesSlowPath = alwaysBinds;
        }
        return listeners.exist() ? listeners.scheduled(kind, fallback) : null;
    }

    /** What {@link #capture} keeps. */
    public static final class Binding {
        private final Context context;
        private final @Nullable Origin origin;

        private Binding(Context context, @Nullable Origin origin) {
            this.context = context;
            this.origin = origin;
        }

        /** Whether listeners hear of the callback. */
        public boolean isObserved() {
            return origin != null;
        }
    }

    private final class Bound implements Droppable {
        /** False for a scheduler's task, whose failure is its scheduler's business. */
        private final boolean hasContext;

        // Copied out of the context, which then need not be allocated.
        private final AsyncLocal.@Nullable Snapshot values;
        private final ContextCarrier.@Nullable Captured carried;

        private final @Nullable Origin origin;
        private final Runnable callback;

        Bound(@Nullable Context context, @Nullable Origin origin, Runnable callback) {
            this.hasContext = context != null;
            this.values = context == null ? null : context.values();
            this.carried = context == null ? null : context.carried();
            this.origin = origin;
            this.callback = callback;
        }

        @Override
        public void run() {
            if (!hasContext) {
                // What it leaves in the carried state must not become that of the next request.
                Context.runCarried(context(null).carried(), this, Bound::runObserved);
                return;
            }
            AsyncLocal.Snapshot outer = threadState.values;
            threadState.values = values;
            try {
                Context.runCarried(carried, this, Bound::runReporting);
            } finally {
                threadState.values = outer;
            }
        }

        /** As in Node, the handler sees the context of the callback that threw. */
        private void runReporting() {
            try {
                runObserved();
            } catch (Throwable failure) {
                errors.uncaught(failure);
            }
        }

        private void runObserved() {
            if (origin == null) {
                callback.run();
            } else {
                listeners.run(origin, callback);
            }
        }

        @Override
        public boolean dropped() {
            return Droppable.drop(callback);
        }
    }
}
