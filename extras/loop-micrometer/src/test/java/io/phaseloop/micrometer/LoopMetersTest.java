package io.phaseloop.micrometer;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.search.RequiredSearch;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;

class LoopMetersTest {
    private final MeterRegistry registry = new SimpleMeterRegistry();

    @Test
    void timesFollowTheLoopsClock() {
        try (LoopDriver driver = PhaseLoop.builder().name("orders").driver()) {
            PhaseLoop loop = driver.loop();
            new LoopMeters(loop).bindTo(registry);
            loop.setTimeout(() -> {}, 100);
            driver.busy(Duration.ofMillis(500));
            loop.setTimeout(() -> {}, 2000);
            driver.runUntilIdle();

            assertThat(meter("active").functionCounter().count()).isEqualTo(0.5);
            assertThat(meter("idle").functionCounter().count()).isEqualTo(2);
            assertThat(meter("iterations").functionCounter().count()).isPositive();
            assertThat(meter("timer.lateness").timeGauge().value(MILLISECONDS)).isZero();
            assertThat(meter("timer.lateness.max").timeGauge().value(MILLISECONDS))
                    .isEqualTo(400);
            assertThat(meter("stalled").gauge().value()).isZero();
        }
    }

    @Test
    void troubleIsCounted() {
        List<Runnable> unstarted = new ArrayList<>();
        List<Double> levels = new ArrayList<>();
        PhaseLoop.builder()
                .name("orders")
                .inboxLimit(1)
                .offloadExecutor(unstarted::add)
                .onUncaughtException(failure -> {})
                .run(loop -> {
                    new LoopMeters(loop).bindTo(registry);
                    CompletableFuture.runAsync(() -> {
                                loop.execute(() -> {});
                                assertThatThrownBy(() -> loop.execute(() -> {}))
                                        .isInstanceOf(RejectedExecutionException.class);
                            })
                            .join();
                    loop.offload(() -> 1);
                    Promise.reject(new Exception());
                    loop.nextTick(() -> {
                        throw new IllegalStateException();
                    });
                    levels.add(meter("tasks.waiting").gauge().value());
                    levels.add(meter("offloads.waiting").gauge().value());
                    unstarted.forEach(Runnable::run);
                    levels.add(meter("offloads.waiting").gauge().value());
                    loop.setImmediate(() -> {
                        levels.add(meter("tasks.refused").functionCounter().count());
                        levels.add(meter("errors.uncaught").functionCounter().count());
                    });
                });
        assertThat(levels).containsExactly(1.0, 1.0, 0.0, 1.0, 2.0);
    }

    private RequiredSearch meter(String name) {
        return registry.get("phaseloop." + name).tag("loop", "orders");
    }
}
