package io.phaseloop.reactor;

import static io.phaseloop.reactor.ReactorTesting.verifier;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.Phase;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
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
