package io.phaseloop;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.internal.Failures;
import io.phaseloop.internal.IntrusiveList;
import io.phaseloop.spi.Aborts;
import io.phaseloop.spi.CloseNotice;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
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
    final Realm realm;
    private volatile @Nullable Throwable reason;

    /** Guarded by the lock, because a signal that we handed out may be aborted after the loop's end. */
    private final IntrusiveList<Listener> listeners = new IntrusiveList<>();

    private boolean callsListeners;

    /** For a signal from {@link #timeout}, which keeps this one alive only while somebody is listening. */
    private @Nullable Expiry expiry;

    /** For a signal from {@link #any}, its ties to the signals that can abort it. None of those is from any(). */
    private List<Tie> sources = List.of();

    /** Weak, so that a long-lived source does not keep every signal that was ever derived from it. */
    private @Nullable Map<AbortSignal, Tie> dependents;

    private long tieCount;

    AbortSignal(Realm realm) {
        this.realm = realm;
    }

    /** A signal that is aborted already, with an {@link AbortException}. */
    public static AbortSignal abort() {
        return abort(new AbortException(null));
    }

    /** A signal that is aborted already, with this reason. */
    public static AbortSignal abort(Throwable reason) {
        AbortSignal signal = new AbortSignal(Realm.current("AbortSignal.abort"));
        signal.fire(required(reason, "AbortSignal.abort", "reason"));
        return signal;
    }

    /** A signal that an unref'd timer aborts, in {@link Phase#TIMERS}, with a {@link TimeoutException}. */
    public static AbortSignal timeout(long delayMillis) {
        AbortSignal signal = new AbortSignal(Realm.current("AbortSignal.timeout"));
        signal.expiry = new Expiry(signal, delayMillis);
        return signal;
    }

    /** Like {@link #timeout(long)}. */
    public static AbortSignal timeout(Duration delay) {
        return timeout(PhaseLoop.millis("AbortSignal.timeout", delay));
    }

    /** A signal that is aborted with the first of these. Its listeners run after that one's own. */
    public static AbortSignal any(Iterable<AbortSignal> signals) {
        Realm realm = Realm.current("AbortSignal.any");
        List<AbortSignal> checked = new ArrayList<>();
        for (AbortSignal signal : required(signals, "AbortSignal.any", "collection")) {
            required(signal, "AbortSignal.any", "signal").checkBelongsTo(realm);
            checked.add(signal);
        }
        Set<AbortSignal> roots = new LinkedHashSet<>();
        for (AbortSignal signal : checked) {
            Throwable reason = signal.reason;
            if (reason != null) {
                return abort(reason);
            }
            if (signal.sources.isEmpty()) {
                roots.add(signal);
            }
            signal.sources.forEach(tie -> roots.add(tie.source));
        }
        AbortSignal dependent = new AbortSignal(realm);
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
        realm.thread.check("onAbort");
        Listener entry = new Listener(required(listener, "onAbort", "listener"));
        add(entry);
        return entry;
    }

    /** The loop that this signal belongs to. Any thread. */
    public PhaseLoop loop() {
        return realm.loop;
    }

    /**
     * A promise that {@code start} settles unless this signal is aborted first. {@code start} returns the means to cancel
     * its work, and is not called if the signal is aborted already.
     */
    <T extends @Nullable Object> Promise<T> guard(Realm user, Function<Resolvers<T>, Runnable> start) {
        checkBelongsTo(user);
        Resolvers<T> resolvers = new Resolvers<>(new Promise<T>(realm));
        if (aborted()) {
            resolvers.reject(Aborts.failureFor(reason));
            return resolvers.promise();
        }
        Runnable cancel = start.apply(resolvers);
        Registration listener = onAbort(why -> {
            cancel.run();
            resolvers.reject(Aborts.failureFor(why));
        });
        // Node's timers remove their listener in a finally with a then on either side. Their microtasks show.
        return resolvers.promise().passOn().andFinally(listener::close).passOn();
    }

    void checkBelongsTo(Realm user) {
        if (realm != user) {
            throw new IllegalArgumentException("A signal of " + realm.loop + " cannot be used on " + user.loop
                    + ". Make an AbortController for that loop, and abort it from this signal's listener.");
        }
    }

    /** Every dependent is aborted before any listener runs, so a listener that aborts another source changes none. */
    void fire(Throwable why) {
        List<AbortSignal> aborted = markAborted(why);
        aborted.forEach(signal -> signal.callListeners(why));
    }

    /** This signal and then its dependents, oldest first. None, if it was aborted already. */
    private synchronized List<AbortSignal> markAborted(Throwable why) {
        if (aborted()) {
            return List.of();
        }
        SortedMap<Long, AbortSignal> oldestFirst = new TreeMap<>(Map.of(-1L, this));
        if (dependents != null) {
            dependents.forEach((dependent, tie) -> oldestFirst.put(tie.order, dependent));
        }
        dependents = null;
        oldestFirst.values().forEach(signal -> signal.follow(why));
        return List.copyOf(oldestFirst.values());
    }

    /** As in Node, a listener that is added during the abort is called too, unless none was left to call by then. */
    private synchronized void add(Listener listener) {
        if (callsListeners && listeners.size() == 0) {
            return;
        }
        listeners.linkLast(listener);
        if (listeners.size() == 1) {
            setListening(true);
        }
    }

    private synchronized void remove(Listener listener) {
        if (listeners.unlink(listener) && listeners.size() == 0) {
            setListening(false);
        }
    }

    /** A signal with listeners must hear its abort even if nobody else refers to it. */
    private void setListening(boolean listening) {
        pinToTimer(listening);
        for (Tie tie : sources) {
            tie.listening = listening ? this : null;
            tie.source.pinToTimer(listening);
        }
    }

    private void pinToTimer(boolean pinned) {
        if (expiry != null) {
            expiry.addPins(pinned ? 1 : -1);
        }
    }

    private synchronized Tie tie(AbortSignal dependent) {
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
            if (tie.listening != null) {
                tie.source.pinToTimer(false);
            }
            if (tie.source.dependents != null) {
                tie.source.dependents.remove(this);
            }
        }
        sources = List.of();
    }

    private void callListeners(Throwable why) {
        for (Listener listener = nextListener(); listener != null; listener = nextListener()) {
            listener.call(why);
        }
    }

    private synchronized @Nullable Listener nextListener() {
        callsListeners = true;
        Listener next = listeners.first();
        if (next != null) {
            remove(next);
        }
        return next;
    }

    /** The timer of a timeout signal. As in Node, it is cancelled once nobody can tell whether it has fired. */
    private static final class Expiry implements CloseNotice {
        private final AbortSignal signal;
        private final Alarm alarm;
        private final Registration notice;
        private int pins;

        Expiry(AbortSignal signal, long delayMillis) {
            this.signal = signal;
            this.alarm = new Alarm(this, delayMillis);
            TimerHandle timer = signal.realm.loop.setTimeout(alarm, delayMillis).unref();
            this.notice = signal.realm.notices.addWeakly(this, timer::cancel);
        }

        void addPins(int change) {
            pins += change;
            alarm.pinned = pins > 0 ? this : null;
        }

        void expire(Throwable why) {
            notice.close();
            signal.fire(why);
        }

        @Override
        public void cut(LoopClosedException why) {
            expire(why);
        }

        /** Running dry is not closing. */
        @Override
        public void ended(LoopClosedException why) {
            if (why.getCause() != null) {
                expire(why);
            }
        }
    }

    private static final class Alarm extends WeakReference<Expiry> implements Runnable {
        private final long delayMillis;

        @SuppressWarnings("unused")
        private @Nullable Expiry pinned;

        Alarm(Expiry expiry, long delayMillis) {
            super(expiry);
            this.delayMillis = delayMillis;
        }

        @Override
        public void run() {
            Expiry due = get();
            if (due != null) {
                due.expire(new TimeoutException("The operation timed out after " + delayMillis + " ms"));
            }
        }
    }

    private static final class Tie {
        final AbortSignal source;
        final long order;

        /** The dependent while it has listeners, which must hear the abort even if nobody else refers to it. */
        @Nullable
        AbortSignal listening;

        Tie(AbortSignal source, long order) {
            this.source = source;
            this.order = order;
        }
    }

    private final class Listener extends IntrusiveList.Node<Listener> implements Registration {
        private final Consumer<? super Throwable> callback;
        private volatile boolean closed;

        Listener(Consumer<? super Throwable> callback) {
            this.callback = callback;
        }

        void call(Throwable why) {
            try {
                if (!closed) {
                    callback.accept(why);
                }
            } catch (Throwable failure) {
                realm.reportByTick(Failures.unlessFatal(failure));
            }
        }

        @Override
        public void close() {
            closed = true;
            realm.thread.runOrDeliver(() -> remove(this));
        }
    }
}
