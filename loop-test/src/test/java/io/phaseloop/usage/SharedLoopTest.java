package io.phaseloop.usage;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.test.OrderLog;
import io.phaseloop.test.PhaseLoopExtension;
import io.phaseloop.test.PhaseLoopTest;
import io.phaseloop.test.SharedLoop;
import java.io.IOException;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.BeforeTestExecutionCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;

public class SharedLoopTest {
    private static SharedLoop shared;

    @BeforeAll
    static void startAServiceWithAHeartbeat() {
        shared = SharedLoop.start(PhaseLoop.builder());
        shared.loop().execute(() -> shared.loop().setInterval(() -> {}, 60_000));
    }

    @AfterAll
    static void close() {
        shared.close();
    }

    @Test
    void testMayBlockOnTheLoopAndIsNotBlamedForWhatWasThere() {
        Samples.assertPasses(InContainer.class, "blocks");
    }

    @Test
    void errorFailsItsTestAndTheLoopServesTheNext() {
        assertThat(Samples.failureOf(InContainer.class, "rejects")).isInstanceOf(IOException.class);
        Samples.assertPasses(InContainer.class, "blocks");
    }

    @Test
    void leakFailsItsTestAlone() {
        assertThat(Samples.failureOf(InContainer.class, "leaks"))
                .hasMessageContainingAll("1 thing(s)", "timeout of 600000 ms, created at SharedLoopTest.java");
        Samples.assertPasses(InContainer.class, "blocks");
    }

    @Test
    void thereIsNoDriver() {
        assertThat(Samples.failureOf(InContainer.class, "drives")).hasMessageContaining("a thread of its own");
    }

    public static class Container implements SharedLoop.Source {
        @Override
        public Optional<SharedLoop> loopFor(ExtensionContext test) {
            return test.getTestClass().filter(InContainer.class::equals).map(ours -> shared);
        }
    }

    @PhaseLoopTest
    static class InContainer {
        @RegisterExtension
        static final BeforeTestExecutionCallback neighbour =
                test -> assertThat(PhaseLoopExtension.loopOf(test)).containsSame(shared.loop());

        @Test
        void blocks(PhaseLoop loop, OrderLog log) {
            loop.submit(() -> loop.sleep(1).thenRun(() -> log.record("answered")))
                    .join();
            log.assertOrder("answered");
        }

        @Test
        void rejects(PhaseLoop loop) {
            loop.execute(() -> Promise.reject(new IOException("boom")));
        }

        @Test
        void leaks(PhaseLoop loop) {
            loop.execute(() -> loop.setTimeout(() -> {}, 600_000));
        }

        @Test
        void drives(LoopDriver driver) {
            driver.runUntilIdle();
        }
    }
}
