package io.phaseloop.manual;

import static io.phaseloop.test.Step.step;
import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.LoopDriver;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.reactor.ReactorLoop;
import io.phaseloop.reactor.ReactorTesting;
import io.phaseloop.rxjava.RxLoop;
import io.phaseloop.test.DynamicLoopTest;
import io.phaseloop.test.Exploration;
import io.phaseloop.test.InstallsDefaults;
import io.phaseloop.test.OrderLog;
import io.phaseloop.test.PhaseLoopTest;
import io.phaseloop.test.RaceExplorer;
import io.reactivex.rxjava3.core.Observable;
import io.reactivex.rxjava3.observers.TestObserver;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;

class TestingPageTest {
    private static DisposableServer server;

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

    // snippet
    @Test
    @PhaseLoopTest(realClock = true)
    void answersWithinItsDeadline(PhaseLoop loop, LoopDriver driver) {
        Mono<String> reply = callTheServer()
                .timeout(Duration.ofSeconds(30), ReactorLoop.schedulers(loop).timers());

        assertThat(driver.await(ReactorLoop.toPromise(reply))).isEqualTo("ada");
    }
    // end snippet

    // snippet
    @TestFactory
    Stream<DynamicTest> sleepsForAnyTime() {
        return Stream.of(1, 60_000)
                .map(millis -> DynamicLoopTest.loopTest(millis + " ms", (driver, log) -> {
                    driver.await(driver.loop().sleep(millis));
                    assertThat(driver.clock().elapsed()).hasMillis(millis);
                }));
    }
    // end snippet

    @Test
    void realHttpCallWithdrawsTheExplorersClaim() {
        Exploration found = new RaceExplorer()
                .maxRuns(2)
                .randomRuns(0)
                .realTimeLimit(Duration.ofSeconds(30))
                .explore((driver, log) -> log.record(driver.await(ReactorLoop.toPromise(callTheServer()))));

        assertThat(found.orders().get(0).labels()).containsExactly("ada");
        assertThat(found.coverage())
                .contains("Not exhaustive", "does not control the source reactor.netty.http.client");
    }

    @BeforeAll
    static void startTheServer() {
        server = HttpServer.create()
                .host("127.0.0.1")
                .handle((request, response) -> response.sendString(Mono.just("ada")))
                .bindNow();
        // Loads Netty's classes outside any test's real-time limit.
        assertThat(callTheServer().block()).isEqualTo("ada");
    }

    @AfterAll
    static void stopTheServer() {
        server.disposeNow();
    }

    private static Mono<String> callTheServer() {
        return HttpClient.newConnection()
                .remoteAddress(server::address)
                .get()
                .responseSingle((response, body) -> body.asString());
    }
}
