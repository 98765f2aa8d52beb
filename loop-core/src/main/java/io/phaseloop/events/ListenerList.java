package io.phaseloop.events;

import io.phaseloop.internal.IntrusiveList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The listeners of one event, in order. No change copies or searches more than a few, so adding and removing many stays
 * cheap in any order, also during an emit. Loop thread only.
 */
final class ListenerList extends IntrusiveList<Listener<?>> {
    private static final int LONGEST_SEARCH = 16;
    private static final Comparator<Listener<?>> BY_POSITION = (a, b) -> Long.compare(a.position, b.position);

    final Event<?> event;

    /** What emits iterate over. Null after a change, until the next emit to several listeners. */
    private Listener<?> @Nullable [] snapshot;

    /** Null until a listener is looked up by its callback in a long list, which most users never do. */
    private @Nullable IdentityHashMap<Object, NavigableSet<Listener<?>>> byCallback;

    ListenerList(Event<?> event) {
        this.event = event;
    }

    void add(Listener<?> listener, boolean prepends) {
        Listener<?> neighbour = prepends ? first() : last();
        listener.position = neighbour == null ? 0 : neighbour.position + (prepends ? -1 : 1);
        if (prepends) {
            linkFirst(listener);
        } else {
            linkLast(listener);
        }
        listener.list = this;
        snapshot = null;
        if (byCallback != null) {
            index(byCallback, listener);
        }
    }

    void remove(Listener<?> listener) {
        unlink(listener);
        listener.list = null;
        snapshot = null;
        if (byCallback != null) {
            byCallback.computeIfPresent(
                    listener.callback, (callback, same) -> same.remove(listener) && same.isEmpty() ? null : same);
        }
    }

    /** One at a time, so that a registration that outlives its listener retains no other. */
    void removeAll() {
        for (Listener<?> first = first(); first != null; first = first()) {
            first.remove();
        }
    }

    /** Calls those that are here now, and returns whether any was called. */
    boolean call(@Nullable Object value) {
        Listener<?> first = first();
        if (first != null && size() == 1) {
            return call(first, value);
        }
        boolean heard = false;
        for (Listener<?> listener : snapshot()) {
            heard |= call(listener, value);
        }
        return heard;
    }

    @Nullable
    Listener<?> lastOf(Object callback) {
        if (byCallback == null && size() <= LONGEST_SEARCH) {
            Listener<?> listener = last();
            while (listener != null && listener.callback != callback) {
                listener = listener.previous();
            }
            return listener;
        }
        if (byCallback == null) {
            byCallback = new IdentityHashMap<>(size());
            for (Listener<?> listener = first(); listener != null; listener = listener.next()) {
                index(byCallback, listener);
            }
        }
        NavigableSet<Listener<?>> same = byCallback.get(callback);
        return same == null ? null : same.last();
    }

    @SuppressWarnings({"unchecked", "NullAway"}) // The emitter files each listener under an event of its type.
    private static boolean call(Listener<?> listener, @Nullable Object value) {
        return ((Listener<@Nullable Object>) listener).call(value);
    }

    private Listener<?>[] snapshot() {
        if (snapshot == null) {
            Listener<?>[] all = new Listener<?>[size()];
            int count = 0;
            for (Listener<?> listener = first(); listener != null; listener = listener.next()) {
                all[count++] = listener;
            }
            snapshot = all;
        }
        return snapshot;
    }

    private static void index(IdentityHashMap<Object, NavigableSet<Listener<?>>> index, Listener<?> listener) {
        index.computeIfAbsent(listener.callback, callback -> new TreeSet<>(BY_POSITION))
                .add(listener);
    }
}
