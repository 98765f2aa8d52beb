package io.phaseloop.function;

/** A {@link Runnable} that may throw. The method that takes it says where it runs. */
@FunctionalInterface
public interface CheckedRunnable {
    /** Performs the action. */
    void run() throws Exception;
}
