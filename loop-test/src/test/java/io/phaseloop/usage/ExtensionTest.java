package io.phaseloop.usage;

import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.LoopDriver;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.TimerHandle;
import io.phaseloop.test.OrderLog;
import io.phaseloop.test.PhaseLoopTest;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

@PhaseLoopTest(runawayLimit = 100)
class ExtensionTest {
    @RepeatedTest(2)
    void eachTestGetsAFreshLoopInMain(PhaseLoop loop, LoopDriver driver, OrderLog log) {
        assertThat(loop).isSameAs(driver.loop()).isSameAs(PhaseLoop.current());
        assertThat(loop.phase()).isEqualTo(Phase.MAIN);
        assertThat(driver.clock().elapsed()).isZero();

        loop.setTimeout(log.recording("hour"), 3_600_000);
        driver.runUntilIdle();

        log.assertOrder("hour");
    }

    @Test
    void burstIsNoRunaway(PhaseLoop loop, LoopDriver driver, OrderLog log) {
        for (int i = 0; i < 1000; i++) {
            loop.nextTick(log.recording("tick"));
            loop.setTimeout(() -> loop.nextTick(() -> loop.queueMicrotask(log.recording("job"))), 1);
        }
        driver.runUntilIdle();

        assertThat(log.labels()).hasSize(2000);
    }

    @Test
    void shortChainsBetweenAdvancesDoNotAddUp(PhaseLoop loop, LoopDriver driver, OrderLog log) {
        for (int i = 0; i < 1000; i++) {
            loop.nextTick(() -> loop.nextTick(log.recording("second")));
            driver.advanceBy(ofMillis(1));
        }
        assertThat(log.labels()).hasSize(1000);
    }

    @Test
    void unrefdIntervalMayRunLongAndStayBehind(PhaseLoop loop, LoopDriver driver, OrderLog log) {
        loop.setInterval(log.recording("beat"), 1).unref();
        driver.advanceBy(ofMillis(999));

        assertThat(log.labels()).hasSize(999);
    }

    @Test
    void failureThatTheTestExpectsDoesNotFailIt(LoopDriver driver) {
        RuntimeException reason = new IllegalStateException("expected");
        Promise.reject(reason);

        assertThatThrownBy(driver::runUntilIdle).isSameAs(reason);
    }

    @Nested
    class WithFixtures {
        private final List<TimerHandle> timers = new ArrayList<>();

        @BeforeEach
        void startHeartbeat(PhaseLoop loop, OrderLog log) {
            timers.add(loop.setInterval(log.recording("beat"), 10));
        }

        @AfterEach
        void stopHeartbeat() {
            timers.forEach(TimerHandle::cancel);
        }

        @Test
        void fixturesShareTheLoopAndCleanUpBeforeTheLeakCheck(LoopDriver driver, OrderLog log) {
            driver.advanceBy(ofMillis(20));
            log.assertOrder("beat", "beat");
        }
    }
}
