package io.phaseloop.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.reactor.ReactorLoop;
import io.phaseloop.test.Exploration;
import io.phaseloop.test.RaceExplorer;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** The race explorer makes no claim about a run with a real call in it. */
class ExploredWebClientTest {
    private final DisposableServer server = HttpServer.create()
            .host("127.0.0.1")
            .route(routes -> routes.get("/name", (request, response) -> response.sendString(Mono.just("ada")))
                    .get("/silence", (request, response) -> Mono.never()))
            .bindNow();

    /** So that no new thread gives the call away. */
    @BeforeEach
    void startTheClient() {
        SampleApplication.get(server.port(), "/name").block();
    }

    @AfterEach
    void stopTheServer() {
        server.disposeNow();
    }

    private static void assertWithdrawn(Exploration found, String label) {
        assertThat(found.orders().get(0).labels()).containsExactly(label);
        assertThat(found.coverage()).startsWith("Not exhaustive").contains("the source reactor.netty.http.client.");
    }

    @Test
    void callThatIsAnswered() {
        Mono<String> call = SampleApplication.get(server.port(), "/name");

        assertWithdrawn(
                new RaceExplorer().explore((driver, log) -> log.record(driver.await(ReactorLoop.toPromise(call)))),
                "ada");
    }

    @Test
    void callThatLosesToVirtualTimeAndNeverSignals() {
        Mono<String> call = SampleApplication.get(server.port(), "/silence");

        Exploration found = new RaceExplorer().explore((driver, log) -> {
            Mono<String> guarded = call.timeout(
                    Duration.ofSeconds(30),
                    Mono.just("too slow"),
                    ReactorLoop.schedulers(driver.loop()).timers());
            log.record(driver.await(ReactorLoop.toPromise(guarded)));
        });

        assertWithdrawn(found, "too slow");
    }
}
