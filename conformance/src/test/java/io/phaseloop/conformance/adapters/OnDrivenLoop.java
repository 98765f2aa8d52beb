package io.phaseloop.conformance.adapters;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;

/** A virtual loop on the test's thread, and a log. */
abstract class OnDrivenLoop {
    final LoopDriver driver = PhaseLoop.builder().driver();
    final PhaseLoop loop = driver.loop();
    final List<String> log = new ArrayList<>();

    @AfterEach
    final void closeLoop() {
        driver.close();
    }

    /** Logs the label with the phase that it ran in. */
    final void note(Object label) {
        log.add(label + " " + loop.phase());
    }

    final long millis() {
        return driver.clock().elapsed().toMillis();
    }

    /** Runs the action to its end on another thread, while the loop stands still. */
    static void elsewhere(Runnable action) {
        CompletableFuture.runAsync(action, task -> new Thread(task).start()).join();
    }
}
