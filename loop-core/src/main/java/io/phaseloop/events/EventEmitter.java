package io.phaseloop.events;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.AbortException;
import io.phaseloop.AbortSignal;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.async.AsyncIterator;
import io.phaseloop.internal.Failures;
import io.phaseloop.spi.LoopPort;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Calls listeners as Node's {@code EventEmitter} does: synchronously inside {@link #emit}, and so in its phase, in the
 * order in which they were added. An emit calls those that were there when it began, whatever they add or remove.
 * A listener whose {@link Registration} another thread has closed is not called again, even by an emit under way.
 *
 * <p>Use it as it is, or extend it. It belongs to its loop's thread, unless a method says "any thread".
 */
public class EventEmitter {
    private final PhaseLoop loop;

    // The events that have listeners, in the order in which they got them. An emitter with one needs no map.
    private @Nullable ListenerList oldest;
    private @Nullable Map<Event<?>, ListenerList> others;

    /** An emitter of the calling thread's loop. */
    public EventEmitter() {
        this(PhaseLoop.current());
    }

    /** An emitter of the given loop. Any thread. */
    public EventEmitter(PhaseLoop loop) {
        this.loop = required(loop, "new EventEmitter", "loop");
    }

    /** The loop that this emitter belongs to. Any thread. */
    public final PhaseLoop loop() {
        return loop;
    }

    /** Adds a listener after the others. One that is added twice is called twice. */
    public final <T extends @Nullable Object> Registration on(Event<T> event, Consumer<? super T> listener) {
        return add("on", event, listener, false, false);
    }

    /**
     * Node's {@code events.on}: each value from now on, for a for-await loop. Values are kept until they are read.
     * {@link Event#ERROR} fails the iterator, {@link Event#CLOSE} ends it, and closing it removes its listeners.
     */
    public final <T extends @Nullable Object> AsyncIterator<T> on(Event<T> event) {
        return EventIterator.of(this, event, null);
    }

    /** Like {@link #on(Event)}, but an abort fails the iterator with an {@link io.phaseloop.AbortException}. */
    public final <T extends @Nullable Object> AsyncIterator<T> on(Event<T> event, AbortSignal signal) {
        return EventIterator.of(this, event, required(signal, "on", "signal"));
    }

    /** Like {@link #on}, for the next emit only. */
    public final <T extends @Nullable Object> Registration once(Event<T> event, Consumer<? super T> listener) {
        return add("once", event, listener, true, false);
    }

    /**
     * Node's {@code events.once}: a promise of the event's next value. An {@link Event#ERROR} before that rejects it,
     * and so does the closing of the loop, with a {@link io.phaseloop.LoopClosedException}. In each case its listeners
     * are removed. It does not keep the loop alive, and the loop does not keep it or this emitter.
     */
    public final <T extends @Nullable Object> Promise<T> once(Event<T> event) {
        port().checkThread("once");
        return NextEvent.of(this, required(event, "once", "event"), null);
    }

    /** Like {@link #once(Event)}, but an abort rejects it with an {@link AbortException}. */
    public final <T extends @Nullable Object> Promise<T> once(Event<T> event, AbortSignal signal) {
        port().checkThread("once");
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
        ListenerList list = listenersOf("off", event);
        required(listener, "off", "listener");
        Listener<?> last = list == null ? null : list.lastOf(listener);
        if (last != null) {
            last.remove();
        }
    }

    /** Removes the event's listeners. */
    public final void removeAllListeners(Event<?> event) {
        ListenerList list = listenersOf("removeAllListeners", event);
        if (list != null) {
            list.removeAll();
        }
    }

    /** Removes the listeners of every event. */
    public final void removeAllListeners() {
        lists("removeAllListeners").forEach(ListenerList::removeAll);
    }

    /** How many listeners the event has. */
    public final int listenerCount(Event<?> event) {
        ListenerList list = listenersOf("listenerCount", event);
        return list == null ? 0 : list.size();
    }

    /** The events that have listeners. */
    public final List<Event<?>> eventNames() {
        return lists("eventNames").stream().<Event<?>>map(list -> list.event).toList();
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
    public final <T extends @Nullable Object> boolean emit(Event<T> event, T value) {
        ListenerList list = listenersOf("emit", event);
        Throwable error = event == Event.ERROR ? (Throwable) required(value, "emit", "error") : null;
        boolean heard = list != null && list.call(value);
        if (error != null && !heard) {
            throw Failures.rethrow(error);
        }
        return heard;
    }

    /**
     * Node's {@code 'newListener'}, for a source that starts when it is first heard. It is called just before a listener
     * is added, so that one is not counted yet and misses what is emitted from here: emit by {@code nextTick}.
     */
    protected void listenerAdded(Event<?> event) {}

    final LoopPort port() {
        return LoopPort.of(loop);
    }

    /** The list has lost its last listener. */
    final void forget(ListenerList list) {
        if (list == oldest) {
            oldest = null;
        } else if (others != null && others.remove(list.event, list) && others.isEmpty()) {
            others = null;
        }
    }

    private <T extends @Nullable Object> Registration add(
            String method, Event<T> event, Consumer<? super T> callback, boolean once, boolean prepends) {
        port().checkThread(method);
        required(event, method, "event");
        Listener<T> listener = new Listener<>(this, required(callback, method, "listener"), once);
        listenerAdded(event);
        ListenerList list = find(event);
        (list != null ? list : newList(event)).add(listener, prepends);
        return listener;
    }

    private ListenerList newList(Event<?> event) {
        ListenerList list = new ListenerList(event);
        if (oldest == null && others == null) {
            oldest = list;
            return list;
        }
        if (others == null) {
            others = new LinkedHashMap<>(4);
        }
        others.put(event, list);
        return list;
    }

    private @Nullable ListenerList listenersOf(String method, Event<?> event) {
        port().checkThread(method);
        return find(required(event, method, "event"));
    }

    private @Nullable ListenerList find(Event<?> event) {
        if (oldest != null && oldest.event == event) {
            return oldest;
        }
        return others == null ? null : others.get(event);
    }

    private List<ListenerList> lists(String method) {
        port().checkThread(method);
        return Stream.concat(Stream.ofNullable(oldest), others == null ? Stream.empty() : others.values().stream())
                .toList();
    }
}
