package io.phaseloop.usage;

import static io.phaseloop.test.DynamicLoopTest.loopTest;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.junit.jupiter.api.Timeout.ThreadMode.SEPARATE_THREAD;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.test.PhaseLoopTest;
import io.phaseloop.test.Scenario;
import java.util.List;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.junit.platform.testkit.engine.Events;

class JUnitFeaturesTest {
    @ParameterizedTest
    @ValueSource(classes = {Annotated.class, Plain.class})
    void eachDynamicTestHasItsOwnLoopAndItsOwnBlame(Class<?> samples) {
        Events tests = Samples.run(samples, "factory").testEvents();

        assertThat(tests.failed().map(event -> event.getTestDescriptor().getDisplayName()))
                .containsExactly("leaks");
        assertThat(Samples.failures(tests).get(0)).hasMessageContaining("timeout of 5 ms");
        assertThat(tests.succeeded().count()).isEqualTo(2);
    }

    @Test
    void ordinaryDynamicTestRunsOnAFreshLoopWithTheFactorysOptions() {
        assertThat(Samples.failureOf(Annotated.class, "ordinary")).hasMessageContaining("more than 10 callbacks");
    }

    @Test
    void factoryThatAsksForOneLoopIsToldTheWay() {
        assertThat(Samples.failureOf(Annotated.class, "sharing")).hasMessageContaining("DynamicLoopTest.loopTest()");
    }

    @Test
    void timeoutOnASeparateThreadIsToldTheRemedy() {
        assertThat(Samples.failureOf(Annotated.class, "onASeparateThread"))
                .hasMessageContaining("@Timeout(threadMode = SAME_THREAD)")
                .hasMessageNotContaining("execute()");
    }

    private static List<DynamicTest> threeTests() {
        Scenario fresh = (driver, log) -> {
            assertThat(driver.clock().elapsed()).isZero();
            driver.loop().setTimeout(log.recording("own"), 10);
            driver.runUntilIdle();
            log.assertOrder("own");
        };
        return List.of(
                loopTest("first", fresh),
                loopTest("leaks", (driver, log) -> driver.loop().setTimeout(() -> {}, 5)),
                loopTest("last", fresh));
    }

    @PhaseLoopTest(runawayLimit = 10)
    static class Annotated {
        @TestFactory
        List<DynamicTest> factory() {
            return threeTests();
        }

        @TestFactory
        DynamicTest ordinary() {
            return dynamicTest("ticks", this::tick);
        }

        private void tick() {
            PhaseLoop.current().nextTick(this::tick);
        }

        @TestFactory
        DynamicTest sharing(LoopDriver driver) {
            return dynamicTest("shares", driver::runUntilIdle);
        }

        @Test
        @Timeout(value = 30, threadMode = SEPARATE_THREAD)
        void onASeparateThread(LoopDriver driver) {
            driver.runUntilIdle();
        }
    }

    static class Plain {
        @TestFactory
        List<DynamicTest> factory() {
            return threeTests();
        }
    }
}
