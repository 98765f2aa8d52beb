package io.phaseloop.spi;

import io.phaseloop.LoopDriver;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.support.Warnings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** A driven loop, with tasks that write down when they run. */
abstract class WorkerFixture {
    static final long MILLI = 1_000_000;

    final List<String> log = new ArrayList<>();
    final List<Long> times = new ArrayList<>();
    final List<Phase> phases = new ArrayList<>();
    final List<Throwable> uncaught = new ArrayList<>();
    final Warnings warnings = new Warnings();
    final LoopDriver driver =
            PhaseLoop.builder().onUncaughtException(uncaught::add).driver();
    final PhaseLoop loop = driver.loop();

    @AfterEach
    void closeLoop() {
        try (warnings) {
            driver.close();
        }
    }

    Worker worker(Phase phase) {
        return new Worker(loop.schedulers().get(phase), Admission.LIMITED);
    }

    Task task(String name) {
        return new Task(() -> note(name));
    }

    void note(String name) {
        log.add(name);
        times.add(driver.clock().elapsed().toMillis());
        phases.add(loop.phase());
    }

    void advance(long millis) {
        driver.advanceBy(Duration.ofMillis(millis));
    }

    void busy(long millis) {
        driver.busy(Duration.ofMillis(millis));
    }
}
