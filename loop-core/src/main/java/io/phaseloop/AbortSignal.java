package io.phaseloop;

import static io.phaseloop.internal.Checks.required;
import static java.util.Objects.requireNonNull;

import io.phaseloop.internal.Failures;
import io.phaseloop.internal.ShrinkingSet;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tells work that it is no longer wanted, as in JavaScript. It belongs to its loop's thread, unless a method says "any
 * thread".
 */
public final class AbortSignal {
    final Engine engine;
    private volatile @Nullable Throwable reason;

    /** Null once they have been called. */
    private @Nullable ShrinkingSet<Listener> listeners = new ShrinkingSet<>();

    /** For a signal from {@link #any}, its ties to the signals that can abort it. None of those is from any(). */
    private List<Tie> sources = List.of();

    /** Weak, so that a long-lived source does not keep every signal that was ever derived from it. */
    private @Nullable Map<AbortSignal, Tie> dependents;

    private long tieCount;

    AbortSignal(Engine engine) {
        this.engine = engine;
    }

    /** A signal that is aborted already, with an {@link AbortException}. */
    public static AbortSignal abort() {
        return abort(new AbortException(null));
    }

    /** A signal that is aborted already, with this reason. */
    public static AbortSignal abort(Throwable reason) {
        AbortSignal signal = new AbortSignal(LoopHost.currentEngine("AbortSignal.abort"));
        signal.fire(required(reason, "AbortSignal.abort", "reason"));
        return signal;
    }

    /** A signal that an unref'd timer aborts, in {@link Phase#TIMERS}, with a {@link TimeoutException}. */
    public static AbortSignal timeout(long delayMillis) {
        AbortSignal signal = new AbortSignal(LoopHost.currentEngine("AbortSignal.timeout"));
        Runnable expire =
                () -> signal.fire(new TimeoutException("The operation timed out after " + delayMillis + " ms"));
        signal.engine.loop.setTimeout(expire, delayMillis).unref();
        return signal;
    }

    /** Like {@link #timeout(long)}. */
    public static AbortSignal timeout(Duration delay) {
        return timeout(PhaseLoop.millis("AbortSignal.timeout", delay));
    }

    /** A signal that is aborted with the first of these. Its listeners run after that one's own. */
    public static AbortSignal any(Iterable<AbortSignal> signals) {
        Engine engine = LoopHost.currentEngine("AbortSignal.any");
        Set<AbortSignal> roots = new LinkedHashSet<>();
        for (AbortSignal signal : required(signals, "AbortSignal.any", "collection")) {
            required(signal, "AbortSignal.any", "signal").checkBelongsTo(engine);
            Throwable reason = signal.reason;
            if (reason != null) {
                return abort(reason);
            }
            if (signal.sources.isEmpty()) {
                roots.add(signal);
            }
            signal.sources.forEach(tie -> roots.add(tie.source));
        }
        AbortSignal dependent = new AbortSignal(engine);
        dependent.sources = roots.stream().map(root -> root.tie(dependent)).toList();
        return dependent;
    }

    /** Like {@link #any(Iterable)}. */
    public static AbortSignal any(AbortSignal... signals) {
        return any(Arrays.asList(required(signals, "AbortSignal.any", "array")));
    }

    /** Whether the signal has been aborted. Any thread. */
    public boolean aborted() {
        return reason != null;
    }

    /** Why the signal was aborted, or null if it has not been. Any thread. */
    public @Nullable Throwable reason() {
        return reason;
    }

    /** Throws the reason as it is, even if checked, if there is one. Any thread. */
    public void throwIfAborted() {
        Throwable why = reason;
        if (why != null) {
            throw Failures.rethrow(why);
        }
    }

    /**
     * Calls the listener with the reason, synchronously inside the abort and so in its phase. As in JavaScript, one that
     * is added after the abort is never called, and what one throws becomes an uncaught exception on the next tick.
     */
    public Registration onAbort(Consumer<? super Throwable> listener) {
        engine.checkThread("onAbort");
        Listener entry = new Listener(required(listener, "onAbort", "listener"));
        if (listeners != null) {
            listeners.add(entry);
            if (listeners.size() == 1) {
                sources.forEach(tie -> tie.listening = this);
            }
        }
        return entry;
    }

    /** The loop that this signal belongs to. Any thread. */
    public PhaseLoop loop() {
        return engine.loop;
    }

    /**
     * A promise that {@code start} settles unless this signal is aborted first. {@code start} returns the means to cancel
     * its work, and is not called if the signal is aborted already.
     */
    <T extends @Nullable Object> Promise<T> guard(Engine user, Function<Resolvers<T>, Runnable> start) {
        checkBelongsTo(user);
        Resolvers<T> resolvers = new Resolvers<>(new Promise<T>(engine));
        if (aborted()) {
            resolvers.reject(new AbortException(reason));
            return resolvers.promise();
        }
        Runnable cancel = start.apply(resolvers);
        Registration listener = onAbort(why -> {
            cancel.run();
            resolvers.reject(new AbortException(why));
        });
        // Node's timers remove their listener in a finally with a then on either side. Their microtasks show.
        return resolvers.promise().passOn().andFinally(listener::close).passOn();
    }

    void checkBelongsTo(Engine user) {
        if (engine != user) {
            throw new IllegalArgumentException("A signal of " + engine.loop + " cannot be used on " + user.loop
                    + ". Make an AbortController for that loop, and abort it from this signal's listener.");
        }
    }

    /** Every dependent is aborted before any listener runs, so a listener that aborts another source changes none. */
    void fire(Throwable why) {
        if (aborted()) {
            return;
        }
        SortedMap<Long, AbortSignal> oldestFirst = new TreeMap<>();
        if (dependents != null) {
            dependents.forEach((dependent, tie) -> oldestFirst.put(tie.order, dependent));
        }
        Collection<AbortSignal> followers = oldestFirst.values();
        dependents = null;
        reason = why;
        followers.forEach(follower -> follower.follow(why));
        callListeners(why);
        followers.forEach(follower -> follower.callListeners(why));
    }

    private Tie tie(AbortSignal dependent) {
        if (dependents == null) {
            dependents = new WeakHashMap<>();
        }
        Tie tie = new Tie(this, tieCount++);
        dependents.put(dependent, tie);
        return tie;
    }

    private void follow(Throwable why) {
        reason = why;
        for (Tie tie : sources) {
            if (tie.source.dependents != null) {
                tie.source.dependents.remove(this);
            }
        }
        sources = List.of();
    }

    /** As in Node, a listener that is added meanwhile is called too, unless the last listener added it. */
    private void callListeners(Throwable why) {
        ShrinkingSet<Listener> waiting = requireNonNull(listeners);
        boolean more = true;
        while (more && waiting.size() > 0) {
            for (Listener listener : waiting.toList()) {
                if (waiting.remove(listener)) {
                    more = waiting.size() > 0;
                    listener.call(why);
                }
            }
        }
        listeners = null;
    }

    private static final class Tie {
        final AbortSignal source;
        final long order;

        /** The dependent while it has listeners, which must hear the abort even if nobody else refers to it. */
        @SuppressWarnings("unused")
        @Nullable
        AbortSignal listening;

        Tie(AbortSignal source, long order) {
            this.source = source;
            this.order = order;
        }
    }

    private final class Listener implements Registration {
        private final Consumer<? super Throwable> callback;

        Listener(Consumer<? super Throwable> callback) {
            this.callback = callback;
        }

        void call(Throwable why) {
            try {
                callback.accept(why);
            } catch (Throwable failure) {
                Throwable thrown = Failures.unlessFatal(failure);
                engine.loop.nextTick(() -> {
                    throw Failures.rethrow(thrown);
                });
            }
        }

        @Override
        public void close() {
            engine.runOrDeliver(() -> {
                if (listeners != null && listeners.remove(this) && listeners.size() == 0) {
                    sources.forEach(tie -> tie.listening = null);
                }
            });
        }
    }
}
