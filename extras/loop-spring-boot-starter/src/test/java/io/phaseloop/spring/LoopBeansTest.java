package io.phaseloop.spring;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.phaseloop.PerPhase;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.spring.internal.LoopAutoConfiguration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.http.client.ReactorResourceFactory;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;

class LoopBeansTest {
    private final ApplicationContextRunner application =
            new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(LoopAutoConfiguration.class));

    @Test
    void loopAndItsSchedulersAreBeansAndEndWithTheContext() {
        List<PhaseLoop> loops = new ArrayList<>();
        application.run(context -> {
            PhaseLoop loop = context.getBean(PhaseLoop.class);
            loops.add(loop);
            assertThat(loop.name()).isEqualTo("phaseloop");
            Scheduler check = (Scheduler) context.getBean(PerPhase.class).check();
            assertThat(Mono.fromCallable(loop::phase).subscribeOn(check).block())
                    .isEqualTo(Phase.CHECK);
            assertThat(context).doesNotHaveBean(ReactorResourceFactory.class);
        });
        assertThat(loops).singleElement().matches(PhaseLoop::isTerminated);
    }

    @Test
    void propertiesAndCustomizersSetEveryLoop() {
        List<PhaseLoop> started = new ArrayList<>();
        application
                .withPropertyValues("phaseloop.name=orders", "phaseloop.count=2")
                .withBean(LoopCustomizer.class, () -> builder -> builder.offloadExecutor(Runnable::run))
                .run(context -> {
                    PhaseLoops loops = context.getBean(PhaseLoops.class);
                    started.addAll(loops.all());
                    PhaseLoop second = loops.all().get(1);
                    assertThat(loops.all()).extracting(PhaseLoop::name).containsExactly("orders-1", "orders-2");
                    assertThat(loops.nearest()).isSameAs(context.getBean(PhaseLoop.class));
                    assertThat(second.submit(() -> second.offload(loops::nearest))
                                    .get())
                            .isSameAs(second);
                });
        assertThat(started).hasSize(2).allMatch(PhaseLoop::isTerminated);
    }

    @Test
    void badPropertyFailsTheStartAndSaysWhy() {
        application
                .withPropertyValues("phaseloop.count=0")
                .run(context ->
                        assertThat(context).getFailure().rootCause().hasMessageContaining("phaseloop.count is 0"));
        application
                .withPropertyValues("phaseloop.close-grace-period=0s")
                .run(context -> assertThat(context).getFailure().rootCause().hasMessageContaining("closeGracePeriod"));
    }

    @Test
    void applicationsOwnLoopIsUsedAndLeftOpen() {
        try (PhaseLoop own = PhaseLoop.start()) {
            application
                    .withInitializer(context -> context.getBeanFactory().registerSingleton("own", own))
                    .run(context -> {
                        assertThat(context).getBean(PhaseLoop.class).isSameAs(own);
                        assertThat(context.getBean(PhaseLoops.class).all()).containsExactly(own);
                        assertThat(context).hasSingleBean(PerPhase.class);
                    });
            assertThat(own.isShutdown()).isFalse();
        }
    }

    @Test
    void healthIsDownWhileALoopIsStalledAndOnceItHasEnded() {
        application.withPropertyValues("phaseloop.stall-threshold=50ms").run(context -> {
            PhaseLoop loop = context.getBean(PhaseLoop.class);
            HealthIndicator indicator = context.getBean(HealthIndicator.class);
            CompletableFuture<Void> release = new CompletableFuture<>();
            loop.execute(release::join);
            assertThat(awaitStatus(indicator, Status.DOWN).getDetails()).containsEntry("phaseloop", "stalled");
            release.complete(null);
            assertThat(awaitStatus(indicator, Status.UP).getDetails()).containsEntry("phaseloop", "running");
            loop.close();
            assertThat(awaitStatus(indicator, Status.DOWN).getDetails()).containsEntry("phaseloop", "ended");
        });
    }

    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void uncaughtErrorsAreLoggedAndCounted(CapturedOutput output) {
        application.run(context -> {
            MeterRegistry registry = new SimpleMeterRegistry();
            context.getBean(MeterBinder.class).bindTo(registry);
            PhaseLoop loop = context.getBean(PhaseLoop.class);
            loop.submit(() -> {
                        Promise.reject(new IllegalStateException("nobody caught this"));
                        return loop.immediate();
                    })
                    .get();
            assertThat(output.getOut()).contains("ERROR", "io.phaseloop.PhaseLoop", "nobody caught this");
            assertThat(registry.get("phaseloop.errors.uncaught")
                            .functionCounter()
                            .count())
                    .isEqualTo(1);
        });
    }

    @Test
    void metersAndHealthAreLeftOutWithoutTheirLibraries() {
        application
                .withClassLoader(new FilteredClassLoader(MeterBinder.class, HealthIndicator.class))
                .run(context -> assertThat(context)
                        .hasSingleBean(PhaseLoop.class)
                        .doesNotHaveBean(MeterBinder.class)
                        .doesNotHaveBean(HealthIndicator.class));
    }

    private static Health awaitStatus(HealthIndicator indicator, Status wanted) throws InterruptedException {
        Health health = indicator.health();
        while (!health.getStatus().equals(wanted)) {
            if (Thread.interrupted()) {
                throw new InterruptedException("Still " + health);
            }
            Thread.onSpinWait();
            health = indicator.health();
        }
        return health;
    }
}
