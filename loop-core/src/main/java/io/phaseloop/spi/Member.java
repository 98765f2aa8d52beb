package io.phaseloop.spi;

import org.jspecify.annotations.Nullable;

/**
 * Something that holds a timer or an offload, and so must be found when its worker is disposed: a task, or a child worker with such a
 * task. It is its own list node, so joining and leaving cost no allocation. Loop thread only.
 */
abstract class Member {
    @Nullable
    Member previous;

    @Nullable
    Member next;

    /** Cancels the timers that it holds, or with {@code onlyPeriodic} those that would go on for ever. */
    abstract void cancelTimers(boolean onlyPeriodic);
}
