package io.phaseloop.spring;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.reactor.ReactorLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Mono;

/** A WebFlux application that tells where it runs. */
@SpringBootConfiguration
@EnableAutoConfiguration
@RestController
class SampleApplication {
    final CompletableFuture<Void> slowBegan = new CompletableFuture<>();
    final CompletableFuture<String> slowAnswer = new CompletableFuture<>();
    final AtomicInteger napsBegun = new AtomicInteger();

    private final PhaseLoops loops;
    private final WebClient client;
    private final ObservationRegistry observations;

    SampleApplication(PhaseLoops loops, WebClient.Builder clients, ObservationRegistry observations) {
        this.loops = loops;
        this.client = clients.build();
        this.observations = observations;
    }

    @GetMapping("/where")
    String where() {
        PhaseLoop loop = PhaseLoop.current();
        return loop.name() + " " + loop.phase();
    }

    @GetMapping("/relay")
    Mono<String> relay(ServerHttpRequest request) {
        String caller = where();
        return client.get()
                .uri("http://localhost:{port}/where", request.getURI().getPort())
                .retrieve()
                .bodyToMono(String.class)
                .map(answer -> caller + ", " + where());
    }

    @GetMapping("/observed")
    Mono<String> observed() {
        PhaseLoop loop = loops.nearest();
        return ReactorLoop.fromPromise(
                loop,
                () -> loop.sleep(1)
                        .thenCompose(slept -> loop.offload(() -> {
                            Observation current = observations.getCurrentObservation();
                            return current == null
                                    ? "none"
                                    : current.getContext().getName();
                        })));
    }

    @GetMapping("/slow")
    Mono<String> slow() {
        return ReactorLoop.fromPromise(loops.nearest(), () -> {
            slowBegan.complete(null);
            return Promise.from(slowAnswer)
                    .then(text -> text + ", closing: " + loops.nearest().isShutdown());
        });
    }

    /** Naps differ in length, so that those of several clients always overlap. */
    @GetMapping("/nap")
    Mono<Void> nap() {
        PhaseLoop loop = loops.nearest();
        return ReactorLoop.fromPromise(loop, () -> loop.sleep(10 + napsBegun.incrementAndGet() % 20));
    }

    static Mono<String> get(int port, String path) {
        return WebClient.create("http://127.0.0.1:" + port)
                .get()
                .uri(path)
                .retrieve()
                .bodyToMono(String.class);
    }
}
