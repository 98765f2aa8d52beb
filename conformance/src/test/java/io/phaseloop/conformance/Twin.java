package io.phaseloop.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.LoopBuilder;
import io.phaseloop.PhaseLoop;
import io.phaseloop.VirtualClock;
import io.phaseloop.function.CheckedConsumer;
import java.util.ArrayList;
import java.util.List;

/** What the Java twins of the cases share: a log to compare with Node's, and a count of microtask rounds. */
abstract class Twin {
    final LoopBuilder builder = PhaseLoop.builder().clock(new VirtualClock());
    private final List<String> lines = new ArrayList<>();
    int round;

    final void log(String line) {
        lines.add(line);
    }

    final void assertPrintsAsNode(String name, CheckedConsumer<PhaseLoop> main) {
        builder.run(main);
        assertThat(lines).isEqualTo(Corpus.nodeOutput(name));
    }

    final void countRounds(int limit) {
        PhaseLoop.current().queueMicrotask(() -> {
            if (++round < limit) {
                countRounds(limit);
            }
        });
    }

    final void logThrown(Runnable action) {
        try {
            action.run();
        } catch (RuntimeException thrown) {
            log("thrown " + thrown.getMessage());
        }
    }
}
