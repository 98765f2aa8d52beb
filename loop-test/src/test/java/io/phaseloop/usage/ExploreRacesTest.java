package io.phaseloop.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectIteration;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectUniqueId;

import io.phaseloop.LoopDriver;
import io.phaseloop.test.ExploreRaces;
import io.phaseloop.test.OrderLog;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.testkit.engine.EngineExecutionResults;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;
import org.opentest4j.AssertionFailedError;

class ExploreRacesTest {
    @Test
    void luckyTestFailsUnderTheOneTimingThatBreaksIt() {
        EngineExecutionResults results = Samples.run(Lucky.class, "everyTiming");

        results.testEvents().assertStatistics(tests -> tests.succeeded(2).failed(1));
        assertThat(results.testEvents()
                        .failed()
                        .map(event -> event.getTestDescriptor().getDisplayName()))
                .containsExactly("[2] timing s1:1");
        assertThat(Samples.failures(results.testEvents()).get(0))
                .hasMessageStartingWith(
                        "Under timing \"s1:1\" (1 ms passed between setTimeout at ExploreRacesTest.java")
                .isInstanceOfSatisfying(
                        AssertionFailedError.class,
                        error -> assertThat(error.getActual().getValue()).isEqualTo(List.of("timeout", "immediate")));
        assertThat(coverage(results)).startsWith("Exhaustive");
    }

    @Test
    void failedInvocationFailsAgainWhenRerunAlone() {
        var failed = Samples.run(Lucky.class, "everyTiming")
                .testEvents()
                .failed()
                .list()
                .get(0)
                .getTestDescriptor();
        Events again = EngineTestKit.engine("junit-jupiter")
                .selectors(selectUniqueId(failed.getUniqueId()))
                .execute()
                .testEvents();

        assertThat(again.started().count()).isEqualTo(1);
        assertThat(Samples.failures(again).get(0)).hasMessageStartingWith("Under timing \"s1:1\"");
    }

    @Test
    void invocationWhoseTimingIsUnknownFailsRatherThanRunNothing() {
        Events alone = EngineTestKit.engine("junit-jupiter")
                .selectors(selectIteration(Samples.select(Lucky.class, "neverRunWhole"), 2))
                .execute()
                .testEvents();

        assertThat(Samples.failures(alone)).singleElement().asString().contains("cannot run alone", "replay");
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

        @ExploreRaces
        void neverRunWhole(LoopDriver driver, OrderLog log) {
            everyTiming(driver, log);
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
