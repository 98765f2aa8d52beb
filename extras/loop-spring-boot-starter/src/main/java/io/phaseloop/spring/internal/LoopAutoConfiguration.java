package io.phaseloop.spring.internal;

import io.phaseloop.LoopBuilder;
import io.phaseloop.PerPhase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.micrometer.MicrometerContext;
import io.phaseloop.netty.NettyLoop;
import io.phaseloop.reactor.ReactorLoop;
import io.phaseloop.spring.LoopCustomizer;
import io.phaseloop.spring.PhaseLoops;
import java.util.List;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Scope;
import org.springframework.core.env.Environment;
import reactor.core.publisher.Hooks;
import reactor.core.scheduler.Scheduler;

/** The loops and their schedulers. It comes before the two that would otherwise give Reactor Netty its own threads. */
@AutoConfiguration(
        beforeName = {
            "org.springframework.boot.reactor.netty.autoconfigure.NettyReactiveWebServerAutoConfiguration",
            "org.springframework.boot.http.client.autoconfigure.reactive.ReactiveHttpClientAutoConfiguration"
        })
@EnableConfigurationProperties(LoopProperties.class)
@Import({OwnLoops.class, LoopHealth.class, LoopMeterBinding.class, WebFluxOnLoops.class})
public final class LoopAutoConfiguration {
    private static final Log log = LogFactory.getLog(PhaseLoop.class);

    LoopAutoConfiguration(Environment environment) {
        // WebFlux keeps a request's observation in Reactor's context, and only this puts it where a loop can capture
        // it.
        if (!environment.containsProperty("spring.reactor.context-propagation")) {
            Hooks.enableAutomaticContextPropagation();
        }
    }

    /** Also for an application that starts loops of its own. */
    @Bean
    @Scope(BeanDefinition.SCOPE_PROTOTYPE)
    @ConditionalOnMissingBean
    LoopBuilder phaseLoopBuilder(LoopProperties properties, ObjectProvider<LoopCustomizer> customizers) {
        LoopBuilder builder = PhaseLoop.builder()
                .threadFactory(NettyLoop.threadFactory())
                .contextCarrier(MicrometerContext.carrier())
                .onUncaughtException(failure -> log.error("Uncaught exception or unhandled rejection", failure));
        properties.applyTo(builder);
        customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
        return builder;
    }

    @Bean
    @ConditionalOnMissingBean
    PhaseLoops applicationsPhaseLoops(List<PhaseLoop> loops) {
        return new PhaseLoops(loops);
    }

    @Bean
    @ConditionalOnSingleCandidate(PhaseLoop.class)
    PerPhase<Scheduler> phaseLoopSchedulers(PhaseLoop loop) {
        return ReactorLoop.schedulers(loop);
    }
}
