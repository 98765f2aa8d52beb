package io.phaseloop.conformance;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.AbortController;
import io.phaseloop.AbortSignal;
import io.phaseloop.PhaseLoop;
import io.phaseloop.reactor.ReactorLoop;
import io.phaseloop.reactor.ReactorTesting;
import io.phaseloop.rxjava.RxLoop;
import io.phaseloop.test.Exploration;
import io.phaseloop.test.RaceExplorer;
import io.phaseloop.test.Scenario;
import io.phaseloop.test.StandIn;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** When the explorer may say "Exhaustive" of code that uses the adapters. */
class KitClaimsTest {
    private static final Duration DEADLINE = Duration.ofSeconds(20);

    private static void assertWithdrawn(String named, Scenario scenario) {
        Exploration found = new RaceExplorer().explore(scenario);

        assertThat(found.exhaustive()).isFalse();
        assertThat(found.coverage())
                .startsWith("Not exhaustive")
                .containsPattern(named + " at KitClaimsTest.java:\\d+");
    }

    private static void assertAnswerOrFallback(Scenario scenario) {
        Exploration found = new RaceExplorer().explore(scenario);

        assertThat(found.coverage()).startsWith("Exhaustive");
        assertThat(found.orders())
                .extracting(order -> order.labels())
                .containsExactly(List.of("answer", "0 aborted"), List.of("fallback", "1 aborted"));
    }

    @Test
    void sourceThatSignalsFromAnotherThread() {
        ExecutorService running = Executors.newSingleThreadExecutor();
        try {
            running.execute(() -> {});
            assertWithdrawn("another thread, after subscription of toPromise\\(\\)", (driver, log) -> {
                Mono<Integer> source = Mono.create(sink -> running.execute(() -> sink.success(1)));
                driver.await(ReactorLoop.toPromise(source));
            });
        } finally {
            running.shutdown();
        }
    }

    @Test
    void timeoutOnADefaultSchedulerThatNeverFires() {
        assertWithdrawn("scheduler of Reactor's", (driver, log) -> {
            PhaseLoop loop = driver.loop();
            driver.await(ReactorLoop.toPromise(
                    ReactorLoop.fromPromise(loop, () -> loop.sleep(5)).timeout(DEADLINE)));
        });
        assertWithdrawn("scheduler of RxJava's", (driver, log) -> {
            Single<Long> reply =
                    Single.timer(1, SECONDS, RxLoop.schedulers(driver.loop()).timers());
            driver.await(RxLoop.toPromise(reply.timeout(20, SECONDS)));
        });
    }

    @Test
    void futureThatLosesToVirtualTimeOrIsDoneBeforeItIsAsked() {
        for (CompletableFuture<Integer> future :
                List.of(new CompletableFuture<Integer>(), CompletableFuture.completedFuture(1))) {
            assertWithdrawn(
                    "a Mono of a future",
                    (driver, log) -> Mono.fromFuture(future, true)
                            .timeout(
                                    DEADLINE,
                                    Mono.just(0),
                                    ReactorLoop.schedulers(driver.loop()).timers())
                            .subscribe());
        }
    }

    @Test
    void futureBehindOperatorsThatWereAddedBeforeTheRun() {
        Mono<Integer> call = Mono.fromFuture(new CompletableFuture<Integer>(), true)
                .map(value -> value + 1)
                .filter(value -> value > 0);

        assertWithdrawn("a Mono of a future", (driver, log) -> giveUpOn(call, driver.loop()));
    }

    private static void giveUpOn(Mono<Integer> call, PhaseLoop loop) {
        call.timeout(DEADLINE, Mono.just(0), ReactorLoop.schedulers(loop).timers())
                .subscribe();
    }

    private static void giveUpOn(Single<Integer> call, PhaseLoop loop) {
        var unused = call.timeout(20, SECONDS, RxLoop.schedulers(loop).timers(), Single.just(0))
                .subscribe();
    }

    @Test
    void futureInRxJavaThatLosesToVirtualTime() {
        assertWithdrawn(
                "a Single of a future",
                (driver, log) -> giveUpOn(Single.fromCompletionStage(new CompletableFuture<Integer>()), driver.loop()));
        assertThat(RxJavaPlugins.getOnSingleAssembly()).isNull();
    }

    @Test
    void callbackOfAClientThatLosesToVirtualTime() {
        String named = "a source made with create\\(\\)";

        assertWithdrawn(named, (driver, log) -> giveUpOn(Mono.<Integer>create(sink -> {}), driver.loop()));
        assertWithdrawn(named, (driver, log) -> giveUpOn(Single.<Integer>create(emitter -> {}), driver.loop()));
    }

    @Test
    void signalThatComesAfterItsOwnRun() {
        ExecutorService running = Executors.newSingleThreadExecutor();
        try {
            running.execute(() -> {});
            List<PhaseLoop> loops = new ArrayList<>();
            Exploration found = new RaceExplorer().explore((driver, log) -> {
                loops.add(driver.loop());
                if (loops.size() == 2) {
                    running.submit(() -> assertThatThrownBy(() -> loops.get(0).execute(() -> {})))
                            .get();
                }
                driver.loop().setTimeout(log.recording("timeout"), 0);
            });

            assertThat(found.coverage()).startsWith("Not exhaustive").contains("another thread");
        } finally {
            running.shutdown();
        }
    }

    @Test
    void threadThatNeverReportsBack() {
        assertWithdrawn("a new thread", (driver, log) -> new Thread(() -> {}).start());
    }

    @Test
    void offloadToAnotherExecutorThatIsCancelledFirst() {
        assertWithdrawn("offloaded work", (driver, log) -> {
            PhaseLoop loop = driver.loop();
            AbortController controller = new AbortController();
            loop.offload(() -> 0, neverRun -> {}, controller.signal()).catchingAccept(aborted -> {});
            controller.abort();
        });
    }

    @Test
    void standInThroughReactorKeepsTheClaim() {
        assertAnswerOrFallback((driver, log) -> {
            PhaseLoop loop = driver.loop();
            StandIn<String> service = new StandIn<>(loop, "service", () -> "answer");
            Mono<String> call = ReactorLoop.fromPromise(loop, (AbortSignal signal) -> service.call(signal))
                    .timeout(
                            DEADLINE,
                            Mono.just("fallback"),
                            ReactorLoop.schedulers(loop).timers());
            log.record(driver.await(ReactorLoop.toPromise(call)));
            log.record(service.abortedCalls() + " aborted");
        });
    }

    @Test
    void standInThroughRxJavaKeepsTheClaim() {
        assertAnswerOrFallback((driver, log) -> {
            PhaseLoop loop = driver.loop();
            StandIn<String> service = new StandIn<>(loop, "service", () -> "answer");
            Single<String> call = RxLoop.singleFromPromise(loop, (AbortSignal signal) -> service.call(signal))
                    .timeout(20, SECONDS, RxLoop.schedulers(loop).timers(), Single.just("fallback"));
            log.record(driver.await(RxLoop.toPromise(call)));
            log.record(service.abortedCalls() + " aborted");
        });
    }

    @Test
    void verifierKeepsTheClaim() {
        Exploration found = new RaceExplorer().stallMillis(0).explore((driver, log) -> {
            ReactorTesting.verifier(driver, () -> Mono.delay(DEADLINE))
                    .thenAwait(DEADLINE)
                    .expectNext(0L)
                    .verifyComplete();
        });

        assertThat(found.coverage()).startsWith("Exhaustive");
    }
}
