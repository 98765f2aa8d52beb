package io.phaseloop.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.phaseloop.LoopDriver;
import io.phaseloop.test.ExploreRaces;
import io.phaseloop.test.OrderLog;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.testkit.engine.EngineExecutionResults;
import org.opentest4j.AssertionFailedError;

class ExploreRacesTest {
    @Test
    void luckyTestFailsUnderTheOneTimingThatBreaksIt() {
        EngineExecutionResults results = Samples.run(Lucky.class, "everyTiming");

        results.testEvents().assertStatistics(tests -> tests.succeeded(4).failed(1));
        assertThat(results.testEvents()
                        .failed()
                        .map(event -> event.getTestDescriptor().getDisplayName()))
                .containsExactly("[3] timing s1:1");
        assertThat(Samples.failures(results.testEvents()).get(0))
                .hasMessageStartingWith(
                        "Under timing \"s1:1\" (1 ms passed between setTimeout at ExploreRacesTest.java")
                .isInstanceOfSatisfying(
                        AssertionFailedError.class,
                        error -> assertThat(error.getActual().getValue()).isEqualTo(List.of("timeout", "immediate")));
        assertThat(coverage(results)).startsWith("Exhaustive");
    }

    @Test
    void tokenRunsThatTimingAlone() {
        Samples.run(Lucky.class, "replayed")
                .testEvents()
                .assertStatistics(tests -> tests.started(1).failed(1));
    }

    @Test
    void staleTokenFailsRatherThanPassUnderAnotherTiming() {
        assertThat(Samples.failureOf(Lucky.class, "stale")).hasMessageContaining("does not fit");
    }

    @Test
    void sampledSearchSaysSo() {
        EngineExecutionResults results = Samples.run(Lucky.class, "sampled");

        results.testEvents().assertStatistics(tests -> tests.started(5));
        assertThat(coverage(results)).contains("Not exhaustive", "seed 7");
    }

    private static String coverage(EngineExecutionResults results) {
        return results.allEvents()
                .reportingEntryPublished()
                .list()
                .get(0)
                .getRequiredPayload(ReportEntry.class)
                .getKeyValuePairs()
                .get("timings");
    }

    static class Lucky {
        @ExploreRaces
        void everyTiming(LoopDriver driver, OrderLog log) {
            driver.loop().setTimeout(log.recording("timeout"), 0);
            driver.loop().setImmediate(log.recording("immediate"));
            driver.runUntilIdle();
            assertEquals(List.of("immediate", "timeout"), log.labels());
        }

        @ExploreRaces(replay = "s1:1")
        void replayed(LoopDriver driver, OrderLog log) {
            everyTiming(driver, log);
        }

        @ExploreRaces(replay = "w1:1")
        void stale(LoopDriver driver, OrderLog log) {
            everyTiming(driver, log);
        }

        @ExploreRaces(maxRuns = 2, randomRuns = 3, seed = 7)
        void sampled(LoopDriver driver, OrderLog log) {
            everyTiming(driver, log);
        }
    }
}
