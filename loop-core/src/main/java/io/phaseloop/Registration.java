package io.phaseloop;

/** A listener that has been added, and can be removed. */
@FunctionalInterface
public interface Registration extends AutoCloseable {
    /** Removes the listener; a second call does nothing. Any thread: off the loop it is posted to the poll phase. */
    @Override
    void close();
}
