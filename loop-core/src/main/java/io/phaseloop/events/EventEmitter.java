package io.phaseloop.events;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.AbortException;
import io.phaseloop.AbortSignal;
import io.phaseloop.LoopPort;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.internal.Failures;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Calls listeners as Node's {@code EventEmitter} does: synchronously inside {@link #emit}, and so in its phase, in the
 * order in which they were added. An emit calls those that were there when it began, whatever they add or remove.
 *
 * <p>Use it as it is, or extend it. It belongs to its loop's thread, unless a method says "any thread".
 */
public class EventEmitter {
    private final PhaseLoop loop;
    private final LoopPort port;

    /** Only events that have listeners. */
    private final Map<Event<?>, ListenerList<Listener<?>>> listeners = new LinkedHashMap<>();

    /** An emitter of the calling thread's loop. */
    public EventEmitter() {
        this(PhaseLoop.current());
    }

    /** An emitter of the given loop. Any thread. */
    public EventEmitter(PhaseLoop loop) {
        this.loop = required(loop, "new EventEmitter", "loop");
        this.port = LoopPort.of(loop);
    }

    /** The loop that this emitter belongs to. Any thread. */
    public final PhaseLoop loop() {
        return loop;
    }

    /** Adds a listener after the others. One that is added twice is called twice. */
    public final <T extends @Nullable Object> Registration on(Event<T> event, Consumer<? super T> listener) {
        return add("on", event, listener, false, false);
    }

    /** Like {@link #on}, for the next emit only. */
    public final <T extends @Nullable Object> Registration once(Event<T> event, Consumer<? super T> listener) {
        return add("once", event, listener, true, false);
    }

    /**
     * Node's {@code events.once}: a promise of the event's next value. An {@link Event#ERROR} before that rejects it.
     * Either way its listeners are removed.
     */
    public final <T extends @Nullable Object> Promise<T> once(Event<T> event) {
        port.checkThread("once");
        return NextEvent.of(this, required(event, "once", "event"), null);
    }

    /** Like {@link #once(Event)}, but an abort rejects it with an {@link AbortException}. */
    public final <T extends @Nullable Object> Promise<T> once(Event<T> event, AbortSignal signal) {
        port.checkThread("once");
        return NextEvent.of(this, required(event, "once", "event"), required(signal, "once", "signal"));
    }

    /** Adds a listener before the others. */
    public final <T extends @Nullable Object> Registration prependListener(
            Event<T> event, Consumer<? super T> listener) {
        return add("prependListener", event, listener, false, true);
    }

    /** Like {@link #prependListener}, for the next emit only. */
    public final <T extends @Nullable Object> Registration prependOnceListener(
            Event<T> event, Consumer<? super T> listener) {
        return add("prependOnceListener", event, listener, true, true);
    }

    /**
     * Removes the last occurrence of this very object. Each mention of a method reference makes a new one, so for those
     * close the {@link Registration} instead.
     */
    public final <T extends @Nullable Object> void off(Event<T> event, Consumer<? super T> listener) {
        ListenerList<Listener<?>> list = listenersOf("off", event);
        required(listener, "off", "listener");
        Listener<?> last = list == null ? null : list.lastOf(listener);
        if (last != null) {
            last.remove();
        }
    }

    /** Removes the event's listeners. */
    public final void removeAllListeners(Event<?> event) {
        port.checkThread("removeAllListeners");
        listeners.remove(required(event, "removeAllListeners", "event"));
    }

    /** Removes the listeners of every event. */
    public final void removeAllListeners() {
        port.checkThread("removeAllListeners");
        listeners.clear();
    }

    /** How many listeners the event has. */
    public final int listenerCount(Event<?> event) {
        ListenerList<Listener<?>> list = listenersOf("listenerCount", event);
        return list == null ? 0 : list.size();
    }

    /** The events that have listeners. */
    public final List<Event<?>> eventNames() {
        port.checkThread("eventNames");
        return List.copyOf(listeners.keySet());
    }

    /** Like {@link #emit(Event, Object)}, for an event with no value. */
    @SuppressWarnings("NullAway") // Null is the only Void.
    public final boolean emit(Event<@Nullable Void> event) {
        return emit(event, null);
    }

    /**
     * Calls the event's listeners, and returns whether there were any. What one throws is thrown from here, and the rest
     * are not called. An {@link Event#ERROR} with no listener is thrown as it is, even if checked.
     */
    @SuppressWarnings("unchecked") // add() files each listener under an event of its type.
    public final <T extends @Nullable Object> boolean emit(Event<T> event, T value) {
        ListenerList<Listener<?>> list = listenersOf("emit", event);
        if (event == Event.ERROR) {
            Throwable error = (Throwable) required(value, "emit", "error");
            if (list == null) {
                throw Failures.rethrow(error);
            }
        }
        if (list == null) {
            return false;
        }
        List<Listener<?>> due = list.snapshot();
        for (int i = 0; i < due.size(); i++) {
            ((Listener<T>) due.get(i)).call(value);
        }
        return true;
    }

    /** Called after a listener has been added, for a source that starts when it is first heard. */
    protected void listenerAdded(Event<?> event) {}

    private <T extends @Nullable Object> Registration add(
            String method, Event<T> event, Consumer<? super T> callback, boolean once, boolean first) {
        port.checkThread(method);
        Listener<T> listener =
                new Listener<>(required(event, method, "event"), required(callback, method, "listener"), once);
        listeners.computeIfAbsent(event, unheard -> new ListenerList<>()).add(listener, first);
        listenerAdded(event);
        return listener;
    }

    private @Nullable ListenerList<Listener<?>> listenersOf(String method, Event<?> event) {
        port.checkThread(method);
        return listeners.get(required(event, method, "event"));
    }

    private final class Listener<T extends @Nullable Object> extends ListenerList.Entry implements Registration {
        private final Event<T> event;
        private final Consumer<? super T> callback;
        private final boolean once;
        private boolean called;

        Listener(Event<T> event, Consumer<? super T> callback, boolean once) {
            super(callback);
            this.event = event;
            this.callback = callback;
            this.once = once;
        }

        void call(T value) {
            if (once) {
                // An earlier listener may have emitted the event again, and this one has heard that.
                if (called) {
                    return;
                }
                called = true;
                remove();
            }
            callback.accept(value);
        }

        @Override
        public void close() {
            port.runOrDeliver(this::remove);
        }

        void remove() {
            ListenerList<Listener<?>> list = listeners.get(event);
            if (list != null && list.remove(this) && list.size() == 0) {
                listeners.remove(event);
            }
        }
    }
}
