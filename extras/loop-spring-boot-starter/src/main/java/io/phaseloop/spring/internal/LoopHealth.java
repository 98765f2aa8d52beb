package io.phaseloop.spring.internal;

import io.phaseloop.PhaseLoop;
import io.phaseloop.spring.PhaseLoops;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Health that is down unless every loop is running. It asks nothing of a loop's thread, which may be the trouble. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(HealthIndicator.class)
final class LoopHealth {
    private static final String RUNNING = "running";

    @Bean
    @ConditionalOnEnabledHealthIndicator("phaseloop")
    HealthIndicator phaseloopHealthIndicator(PhaseLoops loops) {
        return () -> {
            Health.Builder health = Health.up();
            for (PhaseLoop loop : loops.all()) {
                String state = stateOf(loop);
                health.withDetail(loop.name(), state);
                if (!state.equals(RUNNING)) {
                    health.down();
                }
            }
            return health.build();
        };
    }

    private static String stateOf(PhaseLoop loop) {
        if (loop.isShutdown()) {
            return loop.isTerminated() ? "ended" : "closing";
        }
        return loop.metrics().isStalled() ? "stalled" : RUNNING;
    }
}
