package io.phaseloop.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.examples.Printed;
import io.phaseloop.reactor.ReactorLoop;
import io.phaseloop.reactor.ReactorTesting;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.util.context.Context;

class ReactorTest {
    @Test
    void offloadsAndChoosesAPhase(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("note.txt"), "read");
        // snippet
        String text = ReactorLoop.run(loop -> Mono.fromCallable(() -> Files.readString(file))
                .subscribeOn(ReactorLoop.offload(loop))
                .transform(ReactorLoop.emitOn(ReactorLoop.schedulers(loop).check()))
                .map(content -> content + " in " + loop.phase())); // CHECK
        // end snippet
        assertThat(text).isEqualTo("read in CHECK");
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
            Mono<String> user = Mono.deferContextual(context -> Mono.just(context.get("user")));

            Mono<String> greeting = ReactorLoop.fromPromise(
                    loop,
                    signal -> loop.sleep(10, signal)
                            .thenCompose(slept -> ReactorLoop.toPromise(user))
                            .then(name -> "hello " + name));

            String answer = greeting.contextWrite(Context.of("user", "ada")).block(); // hello ada
            // end snippet
            assertThat(answer).isEqualTo("hello ada");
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
