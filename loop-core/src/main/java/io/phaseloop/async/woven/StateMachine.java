package io.phaseloop.async.woven;

import org.jspecify.annotations.Nullable;

/** The code of a woven body. */
@FunctionalInterface
public interface StateMachine {
    /** Runs from the frame's state, with the outcome of what it waited for. Returns the frame if it waits again. */
    @Nullable
    Object resume(Frame frame, @Nullable Object outcome) throws Throwable;
}
