package io.phaseloop.events;

import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The listeners of one event, in order. No change copies or searches more than a few, so adding and removing many stays
 * cheap in any order, also during an emit. Loop thread only.
 */
final class ListenerList {
    private static final int LONGEST_SEARCH = 16;
    private static final Comparator<Listener<?>> BY_POSITION = (a, b) -> Long.compare(a.position, b.position);

    final Event<?> event;
    private @Nullable Listener<?> first;
    private @Nullable Listener<?> last;
    private int size;

    /** What emits iterate over. Null after a change, until the next emit to several listeners. */
    private Listener<?> @Nullable [] snapshot;

    /** Null until a listener is looked up by its callback in a long list, which most users never do. */
    private @Nullable IdentityHashMap<Object, NavigableSet<Listener<?>>> byCallback;

    ListenerList(Event<?> event) {
        this.event = event;
    }

    int size() {
        return size;
    }

    void add(Listener<?> listener, boolean prepends) {
        if (prepends) {
            listener.position = first == null ? 0 : first.position - 1;
            link(listener, first);
            link(null, listener);
        } else {
            listener.position = last == null ? 0 : last.position + 1;
            link(last, listener);
            link(listener, null);
        }
        listener.list = this;
        size++;
        snapshot = null;
        if (byCallback != null) {
            index(byCallback, listener);
        }
    }

    void remove(Listener<?> listener) {
        link(listener.previous, listener.next);
        listener.previous = null;
        listener.next = null;
        listener.list = null;
        size--;
        snapshot = null;
        if (byCallback != null) {
            byCallback.computeIfPresent(
                    listener.callback, (callback, same) -> same.remove(listener) && same.isEmpty() ? null : same);
        }
    }

    /** One at a time, so that a registration that outlives its listener retains no other. */
    void removeAll() {
        while (first != null) {
            first.remove();
        }
    }

    /** Calls those that are here now, and returns whether any was called. */
    boolean call(@Nullable Object value) {
        if (first != null && size == 1) {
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
        if (byCallback == null && size <= LONGEST_SEARCH) {
            Listener<?> listener = last;
            while (listener != null && listener.callback != callback) {
                listener = listener.previous;
            }
            return listener;
        }
        if (byCallback == null) {
            byCallback = new IdentityHashMap<>(size);
            for (Listener<?> listener = first; listener != null; listener = listener.next) {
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
            Listener<?>[] all = new Listener<?>[size];
            int count = 0;
            for (Listener<?> listener = first; listener != null; listener = listener.next) {
                all[count++] = listener;
            }
            snapshot = all;
        }
        return snapshot;
    }

    /** Makes the two neighbours. Null stands for an end of the list. */
    private void link(@Nullable Listener<?> before, @Nullable Listener<?> after) {
        if (before == null) {
            first = after;
        } else {
            before.next = after;
        }
        if (after == null) {
            last = before;
        } else {
            after.previous = before;
        }
    }

    private static void index(IdentityHashMap<Object, NavigableSet<Listener<?>>> index, Listener<?> listener) {
        index.computeIfAbsent(listener.callback, callback -> new TreeSet<>(BY_POSITION))
                .add(listener);
    }
}
