package io.phaseloop.reactor;

import java.time.Duration;
import reactor.test.scheduler.VirtualTimeScheduler;

/** The clock that a verifier advances. It passes the time on to the loop. */
final class DriverTime extends VirtualTimeScheduler {
    private final VerifierThread thread;

    DriverTime(VerifierThread thread) {
        super(true);
        this.thread = thread;
    }

    @Override
    public void advanceTimeBy(Duration duration) {
        thread.onDriver(() -> {
            thread.grant(duration);
            // The verifier has put single() and boundedElastic() on its own clock.
            super.advanceTimeBy(duration);
            thread.runWhatIsDue();
        });
    }

    @Override
    public void dispose() {
        thread.uninstall();
        super.dispose();
    }
}
