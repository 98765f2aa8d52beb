package io.phaseloop;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.internal.Failures;
import io.phaseloop.internal.ShrinkingSet;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Tells work that it is no longer wanted, as in JavaScript. It belongs to its loop's thread, unless a method says "any
 * thread".
 */
public final class AbortSignal {
    /** Orders the making of signals, and their aborts. */
    private static final AtomicLong sequence = new AtomicLong();

    final Engine engine;
    private final long serial = sequence.incrementAndGet();
    private final ShrinkingSet<Listener> listeners = new ShrinkingSet<>();

    // A signal from any() reads its sources when asked, and is known to them only while it has listeners. So a
    // long-lived source does not keep every signal that was ever derived from it.
    private final List<AbortSignal> sources;
    private final ShrinkingSet<AbortSignal> listeningDependents = new ShrinkingSet<>();

    private volatile @Nullable Abort abort;
    private boolean isFiring;

    AbortSignal(Engine engine) {
        this(engine, List.of());
    }

    private AbortSignal(Engine engine, List<AbortSignal> sources) {
        this.engine = engine;
        this.sources = sources;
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
            Throwable reason = signal.reason();
            if (reason != null) {
                return abort(reason);
            }
            roots.addAll(signal.sources.isEmpty() ? List.of(signal) : signal.sources);
        }
        return new AbortSignal(engine, List.copyOf(roots));
    }

    /** Like {@link #any(Iterable)}. */
    public static AbortSignal any(AbortSignal... signals) {
        return any(Arrays.asList(signals));
    }

    /** Whether the signal has been aborted. Any thread. */
    public boolean aborted() {
        return reason() != null;
    }

    /** Why the signal was aborted, or null if it has not been. Any thread. */
    public @Nullable Throwable reason() {
        Abort first = abort;
        for (AbortSignal source : sources) {
            Abort other = source.abort;
            if (other != null && (first == null || other.order < first.order)) {
                first = other;
            }
        }
        return first == null ? null : first.reason;
    }

    /** Throws the reason as it is, even if checked, if there is one. Any thread. */
    public void throwIfAborted() {
        Throwable reason = reason();
        if (reason != null) {
            throw Failures.rethrow(reason);
        }
    }

    /**
     * Calls the listener with the reason, synchronously inside the abort and so in its phase. As in JavaScript, one that
     * is added after the abort is never called, and what one throws becomes an uncaught exception on the next tick.
     */
    public Registration onAbort(Consumer<? super Throwable> listener) {
        engine.checkThread("onAbort");
        Listener entry = new Listener(required(listener, "onAbort", "listener"));
        // A dependent that is still waiting for its turn in an abort does hear one more listener.
        if (!aborted() || (abort == null && sources.stream().anyMatch(source -> source.isFiring))) {
            listeners.add(entry);
            sources.forEach(source -> source.listeningDependents.add(this));
        }
        return entry;
    }

    /** The loop that this signal belongs to. Any thread. */
    public PhaseLoop loop() {
        return engine.loop;
    }

    void checkBelongsTo(Engine user) {
        if (engine != user) {
            throw new IllegalArgumentException("A signal of " + engine.loop + " cannot be used on " + user.loop
                    + ". Make an AbortController for that loop, and abort it from this signal's listener.");
        }
    }

    void fire(Throwable reason) {
        if (abort != null) {
            return;
        }
        Abort happened = new Abort(sequence.incrementAndGet(), reason);
        abort = happened;
        isFiring = true;
        callListeners(reason);
        listeningDependents.toList().stream()
                .sorted(Comparator.comparingLong(dependent -> dependent.serial))
                .forEach(dependent -> dependent.fireFrom(happened));
        isFiring = false;
    }

    @SuppressWarnings("ReferenceEquality")
    private void fireFrom(Abort happened) {
        // Where one source's listener aborts another, the first source is the one to tell us.
        if (abort == null && sources.stream().noneMatch(source -> source.abortedBefore(happened))) {
            abort = happened;
            callListeners(happened.reason);
        }
    }

    private boolean abortedBefore(Abort other) {
        Abort own = abort;
        return own != null && own.order < other.order;
    }

    private void callListeners(Throwable reason) {
        for (Listener listener : listeners.toList()) {
            if (listener.remove()) {
                try {
                    listener.callback.accept(reason);
                } catch (Throwable failure) {
                    Throwable thrown = Failures.unlessFatal(failure);
                    engine.loop.nextTick(() -> {
                        throw Failures.rethrow(thrown);
                    });
                }
            }
        }
    }

    private record Abort(long order, Throwable reason) {}

    private final class Listener implements Registration {
        private final Consumer<? super Throwable> callback;

        Listener(Consumer<? super Throwable> callback) {
            this.callback = callback;
        }

        @Override
        public void close() {
            engine.runOrDeliver(this::remove);
        }

        boolean remove() {
            boolean removed = listeners.remove(this);
            if (listeners.size() == 0) {
                sources.forEach(source -> source.listeningDependents.remove(AbortSignal.this));
            }
            return removed;
        }
    }
}
