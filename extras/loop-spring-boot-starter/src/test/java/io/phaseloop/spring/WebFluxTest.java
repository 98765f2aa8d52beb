package io.phaseloop.spring;

import static io.phaseloop.spring.SampleApplication.get;
import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.phaseloop.PhaseLoop;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;

class WebFluxTest {
    @Test
    void serverAndClientRunOnTheLoopsWhichOutliveTheGracefulShutdown() throws Exception {
        CompletableFuture<String> slow;
        PhaseLoops loops;
        SpringApplication application = new SpringApplication(SampleApplication.class);
        application.addInitializers(
                context -> context.getBeanFactory().registerSingleton("answerer", new Answerer(context)));
        try (ConfigurableApplicationContext context =
                application.run("--phaseloop.webflux.enabled=true", "--phaseloop.count=2")) {
            int port = ((WebServerApplicationContext) context).getWebServer().getPort();
            loops = context.getBean(PhaseLoops.class);

            assertThat(get(port, "/relay").block()).matches("(phaseloop-[12] POLL), \\1");
            assertThat(get(port, "/observed").block()).isEqualTo("http.server.requests");
            assertThat(context.getBean(MeterRegistry.class)
                            .get("phaseloop.iterations")
                            .meters())
                    .hasSize(2);

            slow = get(port, "/slow").toFuture();
            context.getBean(SampleApplication.class).slowBegan.get();
        }
        assertThat(slow.get()).isEqualTo("answered, closing: false");
        assertThat(loops.all()).allMatch(PhaseLoop::isTerminated);
    }

    /** Lets the slow request finish once the web server's graceful shutdown has begun. */
    private record Answerer(ConfigurableApplicationContext context) implements SmartLifecycle {
        @Override
        public int getPhase() {
            return WebServerApplicationContext.GRACEFUL_SHUTDOWN_PHASE;
        }

        @Override
        public void start() {}

        @Override
        public boolean isRunning() {
            return true;
        }

        @Override
        public void stop() {
            var unused = context.getBean(SampleApplication.class).slowAnswer.completeAsync(() -> "answered");
        }
    }
}
