package io.phaseloop.conformance.adapters;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import java.lang.ref.Reference;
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

    /** Closes in both stages, where the driver alone would skip the first. */
    final void closeGracefully() {
        loop.shutdown();
        driver.runUntilIdle();
        assertThat(loop.isTerminated()).isTrue();
    }

    /** Logs the label with the phase that it ran in. */
    final void note(Object label) {
        log.add(label + " " + loop.phase());
    }

    final long millis() {
        return driver.clock().elapsed().toMillis();
    }

    static void assertCollected(List<? extends Reference<?>> references) {
        for (int attempt = 0; attempt < 50 && !references.stream().allMatch(each -> each.refersTo(null)); attempt++) {
            System.gc();
        }
        assertThat(references).isNotEmpty().allMatch(each -> each.refersTo(null));
    }

    /** Runs the action to its end on another thread, while the loop stands still. */
    static void elsewhere(Runnable action) {
        CompletableFuture.runAsync(action, task -> new Thread(task).start()).join();
    }
}
