package io.phaseloop;

import io.phaseloop.LoopPort.Droppable;
import io.phaseloop.internal.CallSites;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Ties a callback to the moment at which it is scheduled: the {@link AsyncLocal} values then, and its {@link Origin} for
 * listeners. With no values and no listeners a callback is queued as it is, so neither costs anything until it is used.
 */
final class Binder {
    private final Engine engine;
    private final ThreadState threadState;
    private final List<LoopListener> listeners;
    private final boolean hasListeners;

    /** Whether scheduling takes the slow path. The watchdog sets it without synchronizing: it can wait to be seen. */
    private boolean attentive;

    private volatile @Nullable StackProbe probe;
    private @Nullable CallbackRun current;
    private long lastSerial;

    Binder(Engine engine, ThreadState threadState, List<LoopListener> listeners) {
        this.engine = engine;
        this.threadState = threadState;
        this.listeners = List.copyOf(listeners);
        this.hasListeners = !listeners.isEmpty();
        this.attentive = hasListeners;
    }

    /** Loop thread only. For a Node-named method. */
    Runnable bind(String kind, Runnable callback) {
        Binding binding = capture(kind);
        return binding == null ? callback : new Bound(binding.values, binding.origin, callback);
    }

    /** Loop thread only. For a callback that is registered now and queued later. Null if there is nothing to keep. */
    @Nullable
    Binding capture(String kind) {
        AsyncLocal.Snapshot values = threadState.values;
        return values == null && !attentive ? null : new Binding(values, origin(kind));
    }

    /** Loop thread only. The cause is the callback that is running now. */
    Runnable bind(Binding binding, Runnable callback) {
        Origin origin = binding.origin;
        return new Bound(
                binding.values, origin == null ? null : new Origin(origin.kind(), origin.site(), cause()), callback);
    }

    /** Loop thread only. For work of our own, which listeners do not see. */
    Runnable bindValues(Runnable callback) {
        AsyncLocal.Snapshot values = threadState.values;
        return values == null ? callback : new Bound(values, null, callback);
    }

    /** Any thread. For a scheduler's task, which takes no values. */
    Runnable observe(String kind, Runnable task) {
        return observe(kind, task, null);
    }

    /** Any thread. The fallback is the site if only library code is on the stack. */
    Runnable observe(String kind, Runnable task, @Nullable StackTraceElement fallback) {
        Origin origin = attentive ? originForListeners(kind, fallback) : null;
        return origin == null ? task : new Bound(null, origin, task);
    }

    /** Any thread. Null without listeners. */
    @Nullable
    Origin origin(String kind) {
        return attentive ? originForListeners(kind, null) : null;
    }

    /** Any thread. */
    boolean hasListeners() {
        return hasListeners;
    }

    /** Any thread. The user's line that is calling. Null if there is none, or no listener to want it. */
    @Nullable
    StackTraceElement callSite() {
        return hasListeners ? CallSites.nearest() : null;
    }

    private @Nullable Origin originForListeners(String kind, @Nullable StackTraceElement fallback) {
        boolean inLoop = engine.inLoop();
        if (inLoop) {
            serveProbe();
        }
        if (!hasListeners) {
            return null;
        }
        StackTraceElement site = CallSites.nearest();
        if (site == null && fallback != null && CallSites.isUserClass(fallback.getClassName())) {
            site = fallback;
        }
        if (site == null && inLoop && current != null) {
            site = current.origin().site();
        }
        Origin origin = new Origin(kind, site, inLoop ? cause() : 0);
        tell(listener -> listener.onSchedule(origin));
        return origin;
    }

    /** Any thread. Has the loop's next scheduling calls offer their stacks to the probe, until it takes one. */
    void insert(StackProbe next) {
        probe = next;
        attentive = true;
    }

    private void serveProbe() {
        StackProbe waiting = probe;
        if (waiting != null && waiting.offerStack()) {
            probe = null;
            attentive = hasListeners;
        }
    }

    /** Loop thread only. */
    void beforePoll() {
        if (hasListeners) {
            boolean idle = !engine.mustNotSleep();
            tell(listener -> listener.beforePoll(idle));
            engine.runner.checkpoint();
        }
    }

    /** The user's line that scheduled a queued callback, if it is known. */
    static @Nullable StackTraceElement siteOf(@Nullable Runnable callback) {
        if (callback instanceof Bound bound) {
            return bound.origin == null ? null : bound.origin.site();
        }
        return callback instanceof Droppable droppable ? siteOf(droppable.wrapped()) : null;
    }

    private long cause() {
        return current == null ? 0 : current.serial();
    }

    private void runObserved(Origin origin, Runnable callback) {
        CallbackRun outer = current;
        CallbackRun run = new CallbackRun(
                ++lastSerial, engine.metrics.iterations(), engine.runner.phase(), engine.clock.nanoTime(), origin);
        current = run;
        tell(listener -> listener.beforeCallback(run));
        try {
            callback.run();
        } finally {
            long end = engine.clock.nanoTime();
            tell(listener -> listener.afterCallback(run, end));
            current = outer;
        }
    }

    private void tell(Consumer<LoopListener> notice) {
        for (LoopListener listener : listeners) {
            engine.errors.guard(() -> notice.accept(listener));
        }
    }

    record Binding(
            AsyncLocal.@Nullable Snapshot values, @Nullable Origin origin) {}

    private final class Bound implements Droppable {
        private final AsyncLocal.@Nullable Snapshot values;
        private final @Nullable Origin origin;
        private final Runnable callback;

        Bound(AsyncLocal.@Nullable Snapshot values, @Nullable Origin origin, Runnable callback) {
            this.values = values;
            this.origin = origin;
            this.callback = callback;
        }

        @Override
        public void run() {
            AsyncLocal.Snapshot outer = threadState.values;
            threadState.values = values;
            try {
                if (origin == null) {
                    callback.run();
                } else {
                    runObserved(origin, callback);
                }
            } finally {
                threadState.values = outer;
            }
        }

        @Override
        public boolean dropped() {
            return Droppable.drop(callback);
        }
    }

    /** Whether the callback is an adapter's or a bridge's, rather than a plain one of the user's. */
    static boolean expectsNotice(Runnable callback) {
        return (callback instanceof Bound bound ? bound.callback : callback) instanceof Droppable;
    }
}
