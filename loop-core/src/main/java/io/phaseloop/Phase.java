package io.phaseloop;

/** Where in Node's event loop a callback runs. {@link PhaseLoop#phase()} gives the current one. */
public enum Phase {
    /** The main function, and {@code beforeExit} listeners: outside any iteration. */
    MAIN,
    /** {@code nextTick} callbacks: the first thing after any other callback. */
    NEXT_TICK,
    /** Promise handlers and {@code queueMicrotask} callbacks, once the nextTick queue is empty. */
    MICROTASK,
    /** Timeouts and intervals. */
    TIMERS,
    /** I/O outcomes that were put off, such as a refused connection. */
    PENDING,
    /** Takes no callbacks. */
    IDLE,
    /** Takes no callbacks: the loop decides here whether poll may sleep. */
    PREPARE,
    /** Ready channels, finished background work, and whatever other threads send. The only phase that sleeps. */
    POLL,
    /** {@code setImmediate} callbacks. */
    CHECK,
    /** The {@code close} events of sockets and streams. */
    CLOSE
}
