package io.phaseloop.reactor;

import static io.phaseloop.reactor.ReactorTesting.verifier;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.LoopDriver;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.test.StepVerifier;
import reactor.util.retry.Retry;

class ReactorTestingTest extends OnDrivenLoop {
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @Test
    void expectNoEventDrivesTheLoopsClock() {
        loop.setTimeout(() -> note("plain timer"), HOUR.dividedBy(2));
        verifier(driver, () -> Mono.delay(HOUR).map(tick -> loop.phase()))
                .expectSubscription()
                .expectNoEvent(HOUR)
                .expectNext(Phase.TIMERS)
                .expectComplete()
                .verify(PATIENCE);
        assertThat(log).containsExactly("plain timer TIMERS");
        assertThat(driver.clock().elapsed()).isEqualTo(HOUR);
    }

    @Test
    void earlyEventFailsTheVerifierAndStillRestoresTheDefaults() {
        assertThatThrownBy(() -> verifier(driver, () -> Mono.delay(HOUR.minusMillis(1)))
                        .expectSubscription()
                        .expectNoEvent(HOUR)
                        .expectNext(0L)
                        .expectComplete()
                        .verify(PATIENCE))
                .isInstanceOf(AssertionError.class);
        assertThat(Mono.delay(Duration.ZERO).map(tick -> loop.inLoop()).block(PATIENCE))
                .isFalse();
        ReactorLoop.install(loop).close();
    }

    @Test
    void undelayedHopsRunWithoutBeingAskedFor() {
        verifier(driver, () -> Flux.range(1, 3).transform(ReactorLoop.emitOn(on.check())), 1)
                .expectNext(1)
                .then(() -> log.add("paused"))
                .thenRequest(2)
                .expectNext(2, 3)
                .expectComplete()
                .verify(PATIENCE);
    }

    @Test
    void thenAwaitRunsWhatAStepHasQueued() {
        Sinks.One<String> sink = Sinks.one();
        verifier(driver, () -> sink.asMono().transform(ReactorLoop.emitOn(on.check())))
                .then(() -> sink.tryEmitValue("pushed").orThrow())
                .thenAwait()
                .expectNext("pushed")
                .expectComplete()
                .verify(PATIENCE);
    }

    @Test
    void timeGrantedBeforeARealFutureIsCreditForTheDelayThatFollowsIt() {
        CompletableFuture<String> future = new CompletableFuture<>();
        verifier(
                        driver,
                        () -> Mono.delay(HOUR)
                                .then(Mono.fromFuture(future))
                                .delayElement(HOUR)
                                .map(value -> driver.clock().elapsed()))
                .thenAwait(HOUR.multipliedBy(3))
                .then(() -> future.completeAsync(() -> "late"))
                .expectNext(HOUR.multipliedBy(2))
                .verifyComplete();
        assertThat(driver.clock().elapsed()).isEqualTo(HOUR.multipliedBy(3));
    }

    @Test
    void clockNeverMovesMoreThanWasAskedAndTheWaitHasALimit() {
        try (LoopDriver hasty =
                PhaseLoop.builder().realTimeLimit(Duration.ofMillis(50)).driver()) {
            assertThatThrownBy(() -> verifier(hasty, () -> Mono.delay(HOUR.plusMillis(1)))
                            .thenAwait(HOUR)
                            .expectNext(0L)
                            .verifyComplete())
                    .hasMessageContainingAll(
                            "50 ms of real time", "3600000 ms of virtual time", "timeout of 3600001 ms");
            assertThat(hasty.clock().elapsed()).isEqualTo(HOUR);
        }
        verifier(driver, () -> Mono.just(1)).expectNext(1).verifyComplete();
    }

    @Test
    void loopRunsAfterAStepUnlessAnotherStepIsToActFirst() {
        Sinks.Many<String> sink = Sinks.many().multicast().directBestEffort();
        Flux<String> hopping = sink.asFlux().transform(ReactorLoop.emitOn(on.check()));
        verifier(driver, () -> hopping)
                .then(() -> sink.tryEmitNext("heard").orThrow())
                .expectNext("heard")
                .then(() -> loop.setImmediate(() -> log.add("queued")))
                .then(() -> log.add("second step"))
                .thenCancel()
                .verify();
        driver.runUntilIdle();
        assertThat(log).containsExactly("second step", "queued");
        assertThatThrownBy(() -> verifier(driver, () -> hopping)
                        .expectSubscription()
                        .then(() -> sink.tryEmitNext("too soon").orThrow())
                        .expectNoEvent(HOUR)
                        .expectNext("too soon")
                        .thenCancel()
                        .verify())
                .hasMessageContaining("expected no event");
    }

    @Test
    void verifyLaterSubscribesNowAndDrivesWhenItIsVerified() {
        StepVerifier later = verifier(driver, () -> Mono.delay(HOUR).doOnSubscribe(ignored -> note("subscribed")))
                .thenAwait(HOUR)
                .expectNext(0L)
                .expectComplete()
                .verifyLater();
        assertThat(log).containsExactly("subscribed MAIN");
        assertThatThrownBy(() -> verifier(driver, Mono::empty).verifyComplete()).hasMessageContaining("verify() first");
        later.verifyThenAssertThat().hasNotDroppedElements();
    }

    @Test
    void everyDefaultTimeOperatorFollowsTheLoop() {
        Mono<Long> retried = Mono.defer(() -> Mono.<Long>error(new IOException())
                .retryWhen(Retry.backoff(2, HOUR).jitter(0))
                .onErrorReturn(-1L));
        verifier(
                        driver,
                        () -> Flux.concat(
                                        Flux.interval(HOUR).take(1),
                                        Flux.just(7L).delayElements(HOUR),
                                        retried,
                                        Mono.<Long>never().timeout(HOUR))
                                .map(value -> value + " at "
                                        + driver.clock().elapsed().toHours()))
                .thenAwait(HOUR.multipliedBy(6))
                .expectNext("0 at 1", "7 at 2", "-1 at 5")
                .expectError(TimeoutException.class)
                .verify(PATIENCE);
    }
}
