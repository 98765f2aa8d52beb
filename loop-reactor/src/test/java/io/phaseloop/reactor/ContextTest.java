package io.phaseloop.reactor;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.Promise;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.Context;

class ContextTest extends OnDrivenLoop {
    private final Mono<String> user =
            Mono.deferContextual(context -> Mono.just(context.getOrDefault("user", "nobody")));

    private Mono<String> userAfter(long millis) {
        return ReactorLoop.fromPromise(
                loop,
                () -> loop.sleep(millis)
                        .thenCompose(slept -> loop.offload(() -> "blocking"))
                        .thenCompose(done -> ReactorLoop.toPromise(user)));
    }

    @Test
    void interleavedSubscribersEachReachToPromiseWithTheirOwn() {
        userAfter(20).contextWrite(Context.of("user", "ada")).subscribe(log::add);
        userAfter(10).contextWrite(Context.of("user", "bob")).subscribe(log::add);
        userAfter(30).subscribe(log::add);
        driver.runUntilIdle();
        assertThat(log).containsExactly("bob", "ada", "nobody");
    }

    @Test
    void contextCrossesFromAnotherThreadAndThroughNestedBridges() {
        var answer = ReactorLoop.<String>fromPromise(loop, () -> ReactorLoop.toPromise(userAfter(5)))
                .subscribeOn(Schedulers.single())
                .contextWrite(Context.of("user", "ada"))
                .toFuture();
        assertThat(driver.await(answer)).isEqualTo("ada");
    }

    @Test
    void subscriberWithNoContextDoesNotInheritAnothers() {
        ReactorLoop.fromPromise(loop, () -> {
                    userAfter(5).subscribe(log::add);
                    return Promise.resolve();
                })
                .contextWrite(Context.of("user", "ada"))
                .subscribe();
        ReactorLoop.toPromise(user).thenAccept(log::add);
        driver.runUntilIdle();
        assertThat(log).containsExactly("nobody", "nobody");
    }
}
