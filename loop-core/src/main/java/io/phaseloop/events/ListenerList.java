package io.phaseloop.events;

import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The listeners of one event, in order. No change copies or searches them, so adding and removing many stays cheap in
 * any order, also during an emit. Loop thread only.
 */
final class ListenerList<L extends ListenerList.Entry> {
    private static final Comparator<Entry> BY_POSITION = (a, b) -> Long.compare(a.position, b.position);

    private final NavigableSet<L> entries = new TreeSet<>(BY_POSITION);
    private long additions;

    /** What emits iterate over. Null after a change, until the next one. */
    private @Nullable List<L> snapshot;

    /** Null until a listener is first looked up by its callback, which most users never do. */
    private @Nullable IdentityHashMap<Object, NavigableSet<L>> byCallback;

    void add(L entry, boolean first) {
        additions++;
        entry.owner = this;
        entry.position = first ? -additions : additions;
        entries.add(entry);
        snapshot = null;
        if (byCallback != null) {
            index(byCallback, entry);
        }
    }

    /** Returns whether the entry was here. */
    boolean remove(L entry) {
        if (entry.owner != this) {
            return false;
        }
        entry.owner = null;
        entries.remove(entry);
        snapshot = null;
        if (byCallback != null) {
            byCallback.computeIfPresent(entry.key, (key, same) -> same.remove(entry) && same.isEmpty() ? null : same);
        }
        return true;
    }

    @Nullable
    L lastOf(Object callback) {
        if (byCallback == null) {
            byCallback = new IdentityHashMap<>(entries.size());
            for (L entry : entries) {
                index(byCallback, entry);
            }
        }
        NavigableSet<L> same = byCallback.get(callback);
        return same == null ? null : same.last();
    }

    List<L> snapshot() {
        if (snapshot == null) {
            snapshot = List.copyOf(entries);
        }
        return snapshot;
    }

    int size() {
        return entries.size();
    }

    private void index(IdentityHashMap<Object, NavigableSet<L>> index, L entry) {
        index.computeIfAbsent(entry.key, key -> new TreeSet<>(BY_POSITION)).add(entry);
    }

    /** A listener's place in a list. */
    abstract static class Entry {
        final Object key;
        long position;

        @Nullable
        ListenerList<?> owner;

        Entry(Object callback) {
            this.key = callback;
        }
    }
}
