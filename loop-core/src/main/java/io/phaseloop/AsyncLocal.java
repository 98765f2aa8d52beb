package io.phaseloop;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.internal.Failures;
import io.phaseloop.internal.thread.ThreadState;
import java.util.Arrays;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * A value that follows one piece of work across callbacks: Node's {@code AsyncLocalStorage}.
 *
 * <p>Values are captured when a Node-named method schedules a callback, when a promise handler is registered, and by
 * {@code submit}. Schedulers run their tasks with none, because there the caller is often a shared source and not the request. Any
 * thread may call these methods; actions run at once, on the calling thread.
 *
 * @param <T> the value
 */
public final class AsyncLocal<T> {
    /** A variable with no value anywhere. */
    public AsyncLocal() {}

    /** The value here, or null. */
    @SuppressWarnings("unchecked") // Only with() adds a value, and it takes a T.
    public @Nullable T get() {
        return (T) snapshot().valueOf(this);
    }

    /** Runs the action, and all that it schedules, with this value. Null runs it with none. */
    public void run(@Nullable T value, Runnable action) {
        snapshot().with(this, value).run(action);
    }

    /** Like {@link #run}, for an action with a result. What it throws is thrown as it is, even if checked. */
    public <R extends @Nullable Object> R call(@Nullable T value, Callable<R> action) {
        return snapshot().with(this, value).call(action);
    }

    /** The values of all variables here, to be restored somewhere else. */
    public static Snapshot snapshot() {
        Snapshot values = ThreadState.currentValues();
        return values == null ? Snapshot.EMPTY : values;
    }

    /** The values of all variables at one moment. Immutable, so any thread may use it. */
    public static final class Snapshot {
        /** No values. */
        public static final Snapshot EMPTY = new Snapshot(new Object[0]);

        /** Each variable and then its value. A program has few, and a request may set one several times. */
        private final Object[] pairs;

        private Snapshot(Object[] pairs) {
            this.pairs = pairs;
        }

        /** These values, with one set or, for null, removed. */
        public <T> Snapshot with(AsyncLocal<T> variable, @Nullable T value) {
            int place = placeOf(required(variable, "with", "variable"));
            if (value == null) {
                return place == pairs.length ? this : without(place);
            }
            Object[] changed = Arrays.copyOf(pairs, Math.max(pairs.length, place + 2));
            changed[place] = variable;
            changed[place + 1] = value;
            return new Snapshot(changed);
        }

        private Snapshot without(int place) {
            Object[] rest = Arrays.copyOf(pairs, pairs.length - 2);
            System.arraycopy(pairs, place + 2, rest, place, rest.length - place);
            return rest.length == 0 ? EMPTY : new Snapshot(rest);
        }

        private @Nullable Object valueOf(AsyncLocal<?> variable) {
            int place = placeOf(variable);
            return place == pairs.length ? null : pairs[place + 1];
        }

        /** The end, if the variable has no value. */
        private int placeOf(AsyncLocal<?> variable) {
            int place = 0;
            while (place < pairs.length && pairs[place] != variable) {
                place += 2;
            }
            return place;
        }

        /** Runs the action at once, with these values in place of the thread's. */
        public void run(Runnable action) {
            required(action, "run", "action");
            Snapshot outer = enter();
            try {
                action.run();
            } finally {
                outer.enter();
            }
        }

        /** Like {@link #run}, for an action with a result. What it throws is thrown as it is, even if checked. */
        public <R extends @Nullable Object> R call(Callable<R> action) {
            required(action, "call", "action");
            Snapshot outer = enter();
            try {
                return Failures.call(action);
            } finally {
                outer.enter();
            }
        }

        /**
         * For adapters: makes these the thread's values, and returns those that it had. The caller must enter those again
         * before its callback returns.
         */
        public Snapshot enter() {
            Snapshot outer = ThreadState.swapValues(this == EMPTY ? null : this);
            return outer == null ? EMPTY : outer;
        }
    }
}
