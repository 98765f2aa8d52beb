package io.phaseloop;

/** A listener that has been added, and can be removed. */
@FunctionalInterface
public interface Registration extends AutoCloseable {
    /**
     * Removes the listener; a second call does nothing. Any thread. Once it has returned, the listener is not called
     * unless the loop had claimed it already. As in Node, an emit claims all of its listeners against a removal by one of
     * them.
     */
    @Override
    void close();
}
