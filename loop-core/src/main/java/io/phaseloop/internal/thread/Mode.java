package io.phaseloop.internal.thread;

/** Whose thread a loop runs on, and when it ends. */
public enum Mode {
    /** On the caller's thread, until it runs dry. */
    RUN,
    /** On its own thread, until it is closed. */
    STARTED,
    /** On the caller's thread, a piece at a time. */
    DRIVEN
}
