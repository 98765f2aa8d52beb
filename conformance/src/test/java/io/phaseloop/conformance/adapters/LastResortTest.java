package io.phaseloop.conformance.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.spi.LastResort;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;

@SuppressWarnings("try") // A registration is only there to be closed.
class LastResortTest extends OnDrivenLoop {
    private final IOException failure = new IOException("unheard");

    private void assertFailsTheLoop(Runnable mistake) {
        try (var unused = LastResort.routeTo(loop)) {
            mistake.run();
            assertThatThrownBy(driver::runUntilIdle).isSameAs(failure);
        }
    }

    @Test
    void reactorErrorWithNoConsumerFailsTheLoop() {
        assertFailsTheLoop(() -> Mono.error(failure).subscribe());
    }

    @Test
    void rxJavaErrorOnAnotherThreadFailsTheOnlyRoutedLoop() {
        assertFailsTheLoop(() -> elsewhere(() -> Single.error(failure).subscribe()));
    }

    @ParameterizedTest
    @EnumSource
    void failingTaskFailsTheLoop(Library library) {
        IllegalStateException thrown = new IllegalStateException("expected by the test");
        try (var unused = LastResort.routeTo(loop)) {
            library.view(loop, Phase.CHECK).newWorker().now().execute(() -> {
                throw thrown;
            });
            assertThatThrownBy(driver::runUntilIdle).isSameAs(thrown);
        }
    }

    @Test
    void errorGoesToTheLoopOfItsThread() {
        CompletableFuture<Throwable> heard = new CompletableFuture<>();
        try (PhaseLoop other =
                        PhaseLoop.builder().onUncaughtException(heard::complete).start();
                var unusedOther = LastResort.routeTo(other);
                var unused = LastResort.routeTo(loop)) {
            other.execute(() -> Mono.error(failure).subscribe());
            assertThat(heard.join()).isSameAs(failure);
            elsewhere(() -> assertThat(LastResort.offer(failure)).isFalse());
            driver.runUntilIdle();
        }
    }

    @Test
    void handlersOfTheApplicationArePutBack() {
        Hooks.onErrorDropped(dropped -> log.add("reactor"));
        RxJavaPlugins.setErrorHandler(dropped -> log.add("rxjava"));
        try {
            LastResort.routeTo(loop).close();
            Mono.error(failure).subscribe();
            Single.error(failure).subscribe();
            driver.runUntilIdle();
            assertThat(log).containsExactly("reactor", "rxjava");
        } finally {
            Hooks.resetOnErrorDropped();
            RxJavaPlugins.setErrorHandler(null);
        }
    }
}
