package io.phaseloop.conformance;

import static io.phaseloop.Async.async;
import static io.phaseloop.Async.await;
import static io.phaseloop.Async.forAwait;
import static io.phaseloop.Async.generator;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.Async;
import io.phaseloop.AsyncLocal;
import io.phaseloop.LoopClosedException;
import io.phaseloop.PhaseLoop;
import io.phaseloop.async.AsyncGenerator;
import io.phaseloop.reactor.ReactorLoop;
import io.phaseloop.rxjava.RxLoop;
import io.phaseloop.test.Order;
import io.phaseloop.test.RaceExplorer;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.reactivestreams.FlowAdapters;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

/** Async functions and generators with the libraries and the explorer. */
class AsyncWithOthersTest {
    private final List<String> log = new CopyOnWriteArrayList<>();

    @Test
    void generatorRunsOnDemandForEachSubscriberAndIsClosedByCancelling() {
        try (PhaseLoop loop = PhaseLoop.start()) {
            Flux<Integer> flux = ReactorLoop.flux(loop, this::naturals);

            assertThat(flux.take(2).collectList().block()).containsExactly(0, 1);
            assertThat(RxLoop.flowable(loop, this::naturals).take(1).toList().blockingGet())
                    .containsExactly(0);
        }
        assertThat(log).containsExactly("make 0", "make 1", "closed", "make 0", "closed");
    }

    @Test
    void generatorsFailureFollowsItsValuesAndItSeesItsSubscribersValues() {
        AsyncLocal<String> request = new AsyncLocal<>();
        try (PhaseLoop loop = PhaseLoop.start()) {
            Flux<String> flux = ReactorLoop.flux(
                    loop,
                    () -> generator(out -> {
                        out.yield("first");
                        out.yield(request.get());
                        throw new IOException("down");
                    }));

            request.call(
                    "mine",
                    () -> StepVerifier.create(flux, 1)
                            .expectNext("first")
                            .thenRequest(2)
                            .expectNext("mine")
                            .verifyErrorMessage("down"));
        }
    }

    @Test
    void nullFailsTheSubscriberAndClosesTheGenerator() {
        assertThatThrownBy(() -> ReactorLoop.run(loop -> ReactorLoop.flux(
                        loop,
                        () -> Async.<String>generator(out -> {
                            try {
                                out.yield(null);
                            } finally {
                                log.add("closed");
                            }
                        }))))
                .hasMessageContaining("gave null");
        assertThat(log).containsExactly("closed");
    }

    @Test
    void closingTheLoopClosesAGeneratorWhoseSubscriberHasStoppedAsking() {
        try (PhaseLoop loop = PhaseLoop.start()) {
            StepVerifier.create(ReactorLoop.flux(loop, this::naturals), 1)
                    .expectNext(0)
                    .then(loop::shutdown)
                    .verifyError(LoopClosedException.class);
        }
        assertThat(log).containsExactly("make 0", "closed");
    }

    @Test
    void forAwaitReadsAFluxFromOtherThreadsAndCancelsIt() {
        Flux<Integer> numbers =
                Flux.range(0, 1000).subscribeOn(Schedulers.parallel()).doOnCancel(() -> log.add("cancelled"));
        PhaseLoop.run(loop -> async(() -> {
            for (int number : forAwait(FlowAdapters.toFlowPublisher(numbers))) {
                log.add(number + " " + loop.inLoop());
                if (number == 1) {
                    return;
                }
            }
        }));
        assertThat(log).containsExactly("0 true", "1 true", "cancelled");
    }

    @Test
    void explorerFindsBothOrdersOfTwoFunctionsThatAwaitOtherThreads() {
        var found = new RaceExplorer().explore((driver, order) -> {
            for (String name : List.of("a", "b")) {
                async(() -> order.record(await(driver.loop().offload(() -> name))));
            }
        });
        assertThat(found.orders()).map(Order::labels).containsExactlyInAnyOrder(List.of("a", "b"), List.of("b", "a"));
    }

    private AsyncGenerator<Integer> naturals() {
        return generator(out -> {
            try {
                for (int n = 0; ; n++) {
                    log.add("make " + n);
                    out.yield(n);
                }
            } finally {
                log.add("closed");
            }
        });
    }
}
