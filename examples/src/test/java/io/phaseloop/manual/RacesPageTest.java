package io.phaseloop.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.AbortSignal;
import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.reactor.ReactorLoop;
import io.phaseloop.test.Exploration;
import io.phaseloop.test.ExploreRaces;
import io.phaseloop.test.Order;
import io.phaseloop.test.OrderLog;
import io.phaseloop.test.RaceExplorer;
import io.phaseloop.test.Scenario;
import io.phaseloop.test.StandIn;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class RacesPageTest {
    // snippet
    @ExploreRaces
    void immediateComesFirstAfterIo(PhaseLoop loop, LoopDriver driver, OrderLog log) {
        loop.offload(() -> "data").thenRun(() -> {
            loop.setTimeout(log.recording("timeout"), 0);
            loop.setImmediate(log.recording("immediate"));
        });
        driver.runUntilIdle();
        log.assertOrder("immediate", "timeout");
    }
    // end snippet

    @Test
    void explores() {
        // snippet
        Scenario scenario = (driver, log) -> {
            driver.loop().setTimeout(log.recording("timeout"), 0);
            driver.loop().setImmediate(log.recording("immediate"));
        };
        Exploration found = new RaceExplorer().explore(scenario);
        Order again = new RaceExplorer().replay("s1:1", scenario);
        // end snippet

        assertThat(again).isEqualTo(found.orders().get(1));
        assertThat(Manual.read(Manual.README.resolveSibling("docs/races.md")))
                .contains(found.toString().replaceAll("RacesPageTest.java:\\d+", "Foo.java:12"));
    }

    @Test
    void standsIn() {
        // snippet
        Exploration found = new RaceExplorer().explore((driver, log) -> {
            PhaseLoop loop = driver.loop();
            StandIn<String> prices = new StandIn<>(loop, "prices", () -> "42").mayFailWith(new IOException());
            Mono<String> price = ReactorLoop.fromPromise(loop, (AbortSignal signal) -> prices.call(signal))
                    .timeout(
                            Duration.ofSeconds(2),
                            Mono.just("too slow"),
                            ReactorLoop.schedulers(loop).timers())
                    .onErrorReturn("failed");
            log.record(driver.await(ReactorLoop.toPromise(price)));
        });

        assertThat(found.orders()).flatMap(Order::labels).containsExactlyInAnyOrder("42", "too slow", "failed");
        // end snippet
        assertThat(found.exhaustive()).isTrue();
    }
}
