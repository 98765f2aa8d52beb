package io.phaseloop.test;

import io.phaseloop.LoopDriver;

/**
 * Code for the {@link RaceExplorer} to run many times, each on a fresh loop. It must make all its state anew, and do the
 * same under the same timing.
 */
@FunctionalInterface
public interface Scenario {
    /**
     * Called on the loop's thread, in {@link io.phaseloop.Phase#MAIN}. It may advance the loop itself; afterwards the
     * explorer runs it until it is idle.
     */
    void run(LoopDriver driver, OrderLog log) throws Exception;
}
