package io.phaseloop.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.phaseloop.LoopDriver;
import io.phaseloop.test.ExploreRaces;
import io.phaseloop.test.InstallsDefaults;
import io.phaseloop.test.OrderLog;
import io.phaseloop.test.PhaseLoopTest;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.platform.testkit.engine.Events;

class ParallelTestsTest {
    private static final AtomicInteger running = new AtomicInteger();
    private static final CyclicBarrier bothRunning = new CyclicBarrier(2);

    @Test
    void testsRunSideBySideButNotBesideOneThatInstallsDefaults() {
        Events tests = Samples.inParallel()
                .selectors(selectClass(Sharing.class), selectClass(Exclusive.class), selectClass(Exploring.class))
                .execute()
                .testEvents();

        assertThat(Samples.failures(tests)).isEmpty();
        assertThat(tests.succeeded().count()).isEqualTo(2 + 20 + 3);
    }

    @PhaseLoopTest
    static class Sharing {
        @RepeatedTest(2)
        void meets(LoopDriver driver, OrderLog log) throws Exception {
            running.incrementAndGet();
            driver.loop().setTimeout(log.recording("own"), 5);
            bothRunning.await(30, TimeUnit.SECONDS);
            driver.runUntilIdle();
            running.decrementAndGet();
            log.assertOrder("own");
        }
    }

    @PhaseLoopTest
    static class Exclusive {
        @RepeatedTest(20)
        @InstallsDefaults
        void isAlone() {
            assertThat(running.incrementAndGet()).isEqualTo(1);
            assertThat(running.decrementAndGet()).isZero();
        }
    }

    static class Exploring {
        @ExploreRaces
        void takesItsTimingsOneByOne(LoopDriver driver) {
            driver.loop().setTimeout(() -> {}, 1);
            driver.loop().setImmediate(() -> {});
            driver.runUntilIdle();
        }
    }
}
