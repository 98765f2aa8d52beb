package io.phaseloop.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.PhaseLoop;
import io.phaseloop.VirtualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Java twins of the cases about the loop itself. */
class LoopTwinsTest {
    private final List<String> log = new ArrayList<>();

    @Test
    void timerLists() {
        VirtualClock clock = new VirtualClock();
        PhaseLoop.builder().clock(clock).run(loop -> {
            loop.setTimeout(() -> log.add("A duration 100, due 100"), 100);
            clock.busy(Duration.ofMillis(70));
            loop.setTimeout(() -> log.add("B duration 50, due 120"), 50);
            loop.setTimeout(() -> log.add("C duration 100, due 170"), 100);
            clock.busy(Duration.ofMillis(130));
        });
        assertThat(log).isEqualTo(Corpus.nodeOutput("timer-lists"));
    }

    @Test
    void tickVersusMicrotaskEntry() {
        PhaseLoop.run(loop -> {
            probe(loop, "cjs");
            loop.setImmediate(() -> probe(loop, "immediate"));
            loop.setImmediate(() -> loop.queueMicrotask(() -> probe(loop, "microtask")));
        });
        // An ES module's body is a main that runs as a microtask.
        PhaseLoop.run(loop -> loop.queueMicrotask(() -> probe(loop, "esm")));
        assertThat(log).isEqualTo(Corpus.nodeOutput("tick-vs-microtask-entry"));
    }

    private void probe(PhaseLoop loop, String from) {
        loop.queueMicrotask(() -> {
            log.add(from + ": microtask");
            loop.queueMicrotask(() -> log.add(from + ": nested microtask"));
        });
        loop.nextTick(() -> log.add(from + ": tick"));
    }
}
