package io.phaseloop;

/** Keeps a loop from running dry until it is closed. Only {@link #close()} may be called off the loop's thread. */
public interface KeepAlive extends AutoCloseable {
    /** Makes this keep the loop alive again, after {@link #unref()}. */
    KeepAlive ref();

    /** Lets the loop end although this is open, until {@link #ref()}. */
    KeepAlive unref();

    /** Whether this is set to keep the loop alive. */
    boolean hasRef();

    /** Lets go for good. Any thread; a second call does nothing. */
    @Override
    void close();
}
