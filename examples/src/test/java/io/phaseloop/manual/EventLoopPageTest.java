package io.phaseloop.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.LoopDriver;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class EventLoopPageTest {
    private final List<Object> log = new ArrayList<>();

    @Test
    void script() {
        // snippet
        PhaseLoop.run(loop -> {
            loop.setTimeout(() -> log.add("third"), 10);
            Promise.resolve().thenRun(() -> log.add("second"));
            loop.nextTick(() -> log.add("first"));
        });
        // end snippet
        assertThat(log).containsExactly("first", "second", "third");
    }

    @Test
    void startedLoop() {
        // snippet
        try (PhaseLoop loop = PhaseLoop.start()) {
            loop.execute(() -> log.add(loop.phase())); // POLL
            loop.schedulers().check().execute(() -> log.add(loop.phase())); // CHECK
            CompletableFuture<String> answer = loop.submit(() -> loop.sleep(5).then(done -> "rested"));
            log.add(answer.join());
        }
        // end snippet
        assertThat(log).containsExactly(Phase.POLL, Phase.CHECK, "rested");
    }

    @Test
    void moduleBody() {
        // snippet
        PhaseLoop.run(loop -> loop.queueMicrotask(() -> {
            loop.nextTick(() -> log.add("second"));
            Promise.resolve().thenRun(() -> log.add("first"));
        }));
        // end snippet
        assertThat(log).containsExactly("first", "second");
    }

    @Test
    void driver() {
        // snippet
        try (LoopDriver driver = PhaseLoop.builder().driver()) {
            driver.loop().setInterval(() -> log.add("beat"), Duration.ofHours(1));
            driver.advanceBy(Duration.ofDays(1)); // returns at once, after 24 beats
        }
        // end snippet
        assertThat(log).hasSize(24);
    }
}
