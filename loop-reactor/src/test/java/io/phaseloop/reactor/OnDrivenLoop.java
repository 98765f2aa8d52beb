package io.phaseloop.reactor;

import io.phaseloop.LoopDriver;
import io.phaseloop.PerPhase;
import io.phaseloop.PhaseLoop;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import reactor.core.scheduler.Scheduler;

/** A virtual loop on the test's thread, and a log. What RxJava shares with Reactor is tested in conformance. */
abstract class OnDrivenLoop {
    final LoopDriver driver = PhaseLoop.builder().driver();
    final PhaseLoop loop = driver.loop();
    final PerPhase<Scheduler> on = ReactorLoop.schedulers(loop);
    final List<String> log = new ArrayList<>();

    @AfterEach
    final void closeLoop() {
        driver.close();
    }

    final void note(Object label) {
        log.add(label + " " + loop.phase());
    }
}
