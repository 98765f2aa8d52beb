package io.phaseloop.internal;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A set in order of insertion that gives its table back after a burst, as the JDK's never do. Not thread-safe. */
public final class ShrinkingSet<T> {
    private static final int KEPT_SIZE = 1024;

    private Set<T> members = new LinkedHashSet<>();
    private int peak;

    public boolean add(T member) {
        boolean added = members.add(member);
        peak = Math.max(peak, members.size());
        return added;
    }

    public boolean remove(T member) {
        boolean removed = members.remove(member);
        if (peak > KEPT_SIZE && members.size() < peak / 8) {
            members = new LinkedHashSet<>(members);
            peak = members.size();
        }
        return removed;
    }

    public int size() {
        return members.size();
    }

    public List<T> toList() {
        return List.copyOf(members);
    }
}
