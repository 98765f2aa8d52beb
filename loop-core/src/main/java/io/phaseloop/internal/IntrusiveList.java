package io.phaseloop.internal;

import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A linked list whose elements are its nodes, so that one removes itself without a search. Not thread-safe. */
public class IntrusiveList<E extends IntrusiveList.Node<E>> {
    private @Nullable E first;
    private @Nullable E last;
    private int size;

    public final @Nullable E first() {
        return first;
    }

    public final @Nullable E last() {
        return last;
    }

    public final int size() {
        return size;
    }

    /** Whether the node is here. It must be in no other list. */
    public final boolean contains(E node) {
        return node.previous != null || node == first;
    }

    /** The nodes from first to last. The list must not change meanwhile. */
    public final Stream<E> stream() {
        return Stream.iterate(first, Objects::nonNull, Node::next);
    }

    public final void linkFirst(E node) {
        link(node, first);
        link(null, node);
        size++;
    }

    public final void linkLast(E node) {
        link(last, node);
        link(node, null);
        size++;
    }

    /** Returns whether the node was here. It must be in no other list. Afterwards it retains no neighbour. */
    public final boolean unlink(E node) {
        if (!contains(node)) {
            return false;
        }
        link(node.previous, node.next);
        node.previous = null;
        node.next = null;
        size--;
        return true;
    }

    /** Makes the two neighbours. Null stands for an end of the list. */
    private void link(@Nullable E before, @Nullable E after) {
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

    public abstract static class Node<E extends Node<E>> {
        @Nullable
        E previous;

        @Nullable
        E next;

        protected Node() {}

        public final @Nullable E previous() {
            return previous;
        }

        public final @Nullable E next() {
            return next;
        }
    }
}
