package io.phaseloop.async;

/** Like {@link AsyncBody}, with no value. */
@FunctionalInterface
public interface AsyncAction {
    /** The code as it is written. A body that awaits refuses to be called in this way. */
    void run() throws Exception;
}
