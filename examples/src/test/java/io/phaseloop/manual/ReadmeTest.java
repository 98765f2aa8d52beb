package io.phaseloop.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.PhaseLoop;
import io.phaseloop.reactor.ReactorLoop;
import java.util.List;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Scheduler;

class ReadmeTest {
    @Test
    void reactor() {
        List<String> lines;
        // snippet
        try (PhaseLoop loop = PhaseLoop.start()) {
            Scheduler check = ReactorLoop.schedulers(loop).check();
            lines = Flux.just("a", "b")
                    .publishOn(check)
                    .map(letter -> letter + " in " + loop.phase()) // "a in CHECK", "b in CHECK"
                    .collectList()
                    .block();
        }
        // end snippet
        assertThat(lines).containsExactly("a in CHECK", "b in CHECK");
    }
}
