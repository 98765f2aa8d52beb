package io.phaseloop.spring.internal;

import io.phaseloop.LoopBuilder;
import io.phaseloop.PhaseLoop;
import io.phaseloop.spring.PhaseLoops;
import java.util.ArrayList;
import java.util.List;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Starts the loops of an application that has none, and closes them. Spring destroys this bean after it has stopped the
 * web server, and after every bean that was given a loop.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnMissingBean(PhaseLoop.class)
final class OwnLoops implements DisposableBean {
    private final List<PhaseLoop> started = new ArrayList<>();

    @Bean
    PhaseLoops phaseLoops(LoopBuilder builder, LoopProperties properties) {
        for (int number = 1; number <= properties.count(); number++) {
            if (properties.count() > 1) {
                builder.name(properties.name() + "-" + number);
            }
            started.add(builder.start());
        }
        return new PhaseLoops(started);
    }

    @Bean(destroyMethod = "")
    PhaseLoop phaseLoop(PhaseLoops loops) {
        return loops.all().get(0);
    }

    @Override
    public void destroy() {
        started.forEach(PhaseLoop::shutdown);
        started.forEach(PhaseLoop::close);
    }
}
