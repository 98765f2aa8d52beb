package io.phaseloop.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.LoopDriver;
import io.phaseloop.PerPhase;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.examples.Printed;
import io.phaseloop.reactor.ReactorLoop;
import io.phaseloop.reactor.ReactorTesting;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;

class ReactorTest {
    @Test
    void choosesAPhase() {
        // snippet
        Phase phase = ReactorLoop.run(loop -> {
            PerPhase<Scheduler> on = ReactorLoop.schedulers(loop);
            return Mono.delay(Duration.ofMillis(10), on.timers())
                    .transform(ReactorLoop.emitOn(on.check()))
                    .map(tick -> loop.phase()); // CHECK
        });
        // end snippet
        assertThat(phase).isEqualTo(Phase.CHECK);
    }

    @Test
    void publishOnBatchesAndEmitOnDoesNot() throws Exception {
        assertThat(Printed.by(() -> PhaseLoop.run(loop -> {
                    Scheduler check = ReactorLoop.schedulers(loop).check();
                    // snippet
                    Flux<String> batched = Flux.just("a", "b").publishOn(check);
                    Flux<String> exact = Flux.just("a", "b").transform(ReactorLoop.emitOn(check));

                    Flux.concat(batched, exact).subscribe(letter -> {
                        System.out.println(letter);
                        loop.nextTick(() -> System.out.println("tick"));
                    });
                    // end snippet
                })))
                .containsExactly("a", "b", "tick", "tick", "a", "tick", "b", "tick");
    }

    @Test
    void callsPromiseCodeFromAnotherThread() {
        try (PhaseLoop loop = PhaseLoop.start()) {
            // snippet
            Mono<String> answer = ReactorLoop.fromPromise(
                    loop, signal -> loop.sleep(10, signal).then(slept -> "done"));
            // end snippet
            assertThat(answer.block()).isEqualTo("done");
        }
    }

    @Test
    void verifiesOnTheLoopsClock() {
        // snippet
        try (LoopDriver driver = PhaseLoop.builder().driver()) {
            ReactorTesting.verifier(driver, () -> Mono.delay(Duration.ofHours(1)))
                    .expectSubscription()
                    .expectNoEvent(Duration.ofHours(1))
                    .expectNext(0L)
                    .expectComplete()
                    .verify(Duration.ofSeconds(30));
        }
        // end snippet
    }
}
