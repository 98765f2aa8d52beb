package io.phaseloop.usage;

import static io.phaseloop.Phase.CHECK;
import static io.phaseloop.Phase.NEXT_TICK;
import static io.phaseloop.Phase.TIMERS;
import static io.phaseloop.test.Step.step;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.test.OrderLog;
import io.phaseloop.test.PhaseLoopTest;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.opentest4j.AssertionFailedError;

@PhaseLoopTest
class OrderLogTest {
    @BeforeEach
    void recordThree(PhaseLoop loop, LoopDriver driver, OrderLog log) {
        loop.setTimeout(log.recording("timeout"), 10);
        loop.setImmediate(log.recording("immediate"));
        loop.nextTick(log.recording("tick"));
        driver.runUntilIdle();
    }

    /** Also checks the page that the failure names, and removes it. */
    private static AssertionFailedError failureOf(Executable assertion) throws IOException {
        AssertionFailedError error = assertThrows(AssertionFailedError.class, assertion);
        Path page = Path.of(
                URI.create(error.getMessage().substring(error.getMessage().indexOf("file:"))));
        assertThat(Files.readString(page)).contains("<html", "OrderLogTest.java");
        Files.delete(page);
        return error;
    }

    @Test
    void recordsLabelIterationPhaseAndTime(OrderLog log) {
        log.assertOrder("tick", "immediate", "timeout");
        log.assertSteps(
                step("tick").in(NEXT_TICK),
                step("immediate").at(0),
                step("timeout").in(TIMERS).at(10));
        assertThat(log.entries()).last().isEqualTo(new OrderLog.Entry("timeout", 2, TIMERS, Duration.ofMillis(10)));
    }

    @Test
    void wrongOrderShowsBothSidesAndOpensInADiffView(OrderLog log) throws IOException {
        AssertionFailedError error = failureOf(() -> log.assertOrder("tick", "timeout", "immediate"));

        assertThat(error).hasMessageStartingWith("""
                The order differs at step 2.
                     expected   actual
                  1  tick       tick in NEXT_TICK at 0 ms, iteration 0
                > 2  timeout    immediate in CHECK at 0 ms, iteration 1
                  3  immediate  timeout in TIMERS at 10 ms, iteration 2
                Trace: file:""");
        assertThat(error.getExpected().getValue()).isEqualTo("tick\ntimeout\nimmediate");
        assertThat(error.getActual().getValue()).isEqualTo("tick\nimmediate\ntimeout");
    }

    @Test
    void wrongPhaseOrTimeFailsAndTheDiffShowsOnlyWhatWasAsserted(OrderLog log) throws IOException {
        assertThat(failureOf(() -> log.assertSteps(step("tick").in(CHECK), step("immediate"), step("timeout")))
                        .getActual()
                        .getValue())
                .isEqualTo("tick in NEXT_TICK\nimmediate\ntimeout");
        Duration early = Duration.ofNanos(9_500_000);
        assertThat(failureOf(() -> log.assertSteps(
                        step("tick"), step("immediate"), step("timeout").at(early))))
                .hasMessageContaining("> 3  timeout at 9.5 ms");
    }

    @Test
    void missingAndExtraLabelsFail(OrderLog log) throws IOException {
        assertThat(failureOf(() -> log.assertOrder("tick", "immediate"))).hasMessageContaining("> 3  (nothing)");
        assertThat(failureOf(() -> log.assertOrder("tick", "immediate", "timeout", "100%\n")))
                .hasMessageContaining("> 4  100%\\n     (nothing)");
    }

    @Test
    void longLogShowsOnlyTheRowsAroundTheDifference(OrderLog log) throws IOException {
        for (int i = 0; i < 1000; i++) {
            log.record(i);
        }
        String[] expected = log.labels().toArray(String[]::new);
        expected[500] = "other";

        assertThat(failureOf(() -> log.assertOrder(expected)).getMessage())
                .contains("step 501")
                .hasLineCount(44);
    }

    @Test
    void recordingFromAnotherThreadIsRefused(OrderLog log) {
        assertThatThrownBy(CompletableFuture.runAsync(log.recording("racy"))::join)
                .hasMessageContaining("record() was called on thread");
    }
}
