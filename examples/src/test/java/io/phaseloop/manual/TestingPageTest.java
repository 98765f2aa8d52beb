package io.phaseloop.manual;

import static io.phaseloop.test.Step.step;
import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.LoopDriver;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.reactor.ReactorTesting;
import io.phaseloop.rxjava.RxLoop;
import io.phaseloop.test.Exploration;
import io.phaseloop.test.ExploreRaces;
import io.phaseloop.test.InstallsDefaults;
import io.phaseloop.test.Order;
import io.phaseloop.test.OrderLog;
import io.phaseloop.test.PhaseLoopTest;
import io.phaseloop.test.RaceExplorer;
import io.phaseloop.test.Scenario;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.observers.TestObserver;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

class TestingPageTest {
    // snippet
    @Test
    @PhaseLoopTest
    void retriesAfterAMinute(PhaseLoop loop, LoopDriver driver, OrderLog log) {
        loop.setTimeout(log.recording("retry"), 60_000);
        loop.setImmediate(log.recording("first try"));

        driver.advanceBy(Duration.ofSeconds(59));
        log.assertOrder("first try");

        driver.runUntilIdle();
        log.assertSteps(step("first try").in(Phase.CHECK), step("retry").at(60_000));
    }
    // end snippet

    // snippet
    @Test
    @PhaseLoopTest
    @InstallsDefaults
    void reactorAndRxShareTheClock(PhaseLoop loop, LoopDriver driver) {
        TestObserver<Long> minutes = Observable.interval(
                        1, TimeUnit.MINUTES, RxLoop.schedulers(loop).timers())
                .take(2)
                .test();

        ReactorTesting.verifier(driver, () -> Mono.delay(Duration.ofMinutes(2)))
                .thenAwait(Duration.ofMinutes(2))
                .expectNext(0L)
                .verifyComplete();

        minutes.assertResult(0L, 1L);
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
        assertThat(Manual.read(Manual.README.resolveSibling("docs/testing.md")))
                .contains(found.toString().replaceAll("TestingPageTest.java:\\d+", "Foo.java:12"));
    }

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
}
