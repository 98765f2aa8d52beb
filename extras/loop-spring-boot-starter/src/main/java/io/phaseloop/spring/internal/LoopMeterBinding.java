package io.phaseloop.spring.internal;

import io.micrometer.core.instrument.binder.MeterBinder;
import io.phaseloop.micrometer.LoopMeters;
import io.phaseloop.spring.PhaseLoops;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The loops' meters, which Spring Boot binds to each registry. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(MeterBinder.class)
final class LoopMeterBinding {
    @Bean
    MeterBinder phaseLoopMeters(PhaseLoops loops) {
        return registry -> loops.all().forEach(loop -> new LoopMeters(loop).bindTo(registry));
    }
}
