package io.phaseloop.usage;

import static io.phaseloop.usage.Samples.nextLine;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.AbortController;
import io.phaseloop.AbortException;
import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.test.Exploration;
import io.phaseloop.test.OrderLog;
import io.phaseloop.test.PhaseLoopTest;
import io.phaseloop.test.RaceExplorer;
import io.phaseloop.test.Scenario;
import io.phaseloop.test.StandIn;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Outside work against deadlines: offloads and stand-ins. */
class OutsideWorkTest {
    private final RaceExplorer explorer = new RaceExplorer();
    private String callLine;

    private static List<String> orders(Exploration found) {
        return found.orders().stream()
                .map(order -> String.join(" ", order.labels()))
                .toList();
    }

    private static void work(PhaseLoop loop, OrderLog log) {
        loop.offload(() -> "work").thenAccept(log::record);
    }

    @Test
    void oneOffloadAgainstOneTimeoutTakesAHandfulOfRunsWhateverTheStall() {
        Scenario scenario = (driver, log) -> {
            work(driver.loop(), log);
            driver.loop().setTimeout(log.recording("deadline"), Duration.ofHours(2));
        };
        for (int stallMillis : List.of(0, 1, 10)) {
            Exploration found = explorer.stallMillis(stallMillis).explore(scenario);

            assertThat(orders(found)).containsExactly("work deadline", "deadline work");
            assertThat(found.exhaustive()).isTrue();
            assertThat(found.runs()).isLessThanOrEqualTo(5);
            assertThat(found.orders().get(1).explanation())
                    .matches(
                            "offloaded work at OutsideWorkTest.java:\\d+ outlasted a wait of 7200000 ms for a timer; .*");
        }
    }

    @Test
    void workFinishesBeforeBetweenAndAfterTimersRefdOrNot() {
        Exploration found = explorer.explore((driver, log) -> {
            work(driver.loop(), log);
            driver.loop().setTimeout(log.recording("a"), 1000);
            driver.loop().setTimeout(log.recording("b"), 30_000).unref();
        });

        assertThat(orders(found)).containsExactlyInAnyOrder("work a", "a work", "a work b", "a b work");
    }

    @Test
    void howLateWorkFinishesDecidesWhereItsOwnTimersFall() {
        Exploration found = explorer.explore((driver, log) -> {
            PhaseLoop loop = driver.loop();
            loop.setTimeout(log.recording("deadline"), 2000);
            loop.offload(() -> 0).thenRun(() -> {
                log.record("work");
                loop.setTimeout(log.recording("a"), 500);
                loop.setTimeout(log.recording("b"), 1000);
            });
        });

        assertThat(orders(found))
                .containsExactlyInAnyOrder(
                        "work a b deadline", "work a deadline b", "work deadline a b", "deadline work a b");
        assertThat(found.exhaustive()).isTrue();
        assertThat(found.runs()).isLessThan(50);
    }

    @Test
    void heartbeatDoesNotHideALongDeadlineButWithdrawsTheClaim() {
        Exploration found = explorer.maxRuns(20).randomRuns(0).explore((driver, log) -> {
            driver.loop().setInterval(() -> {}, 100).unref();
            driver.loop().setTimeout(log.recording("deadline"), 30_000);
            work(driver.loop(), log);
        });

        assertThat(orders(found)).containsExactly("work deadline", "deadline work");
        assertThat(found.coverage()).contains("Not exhaustive", "could outlast more of them");
    }

    @Test
    void cacheThatStoresALateAnswerOverANewerOneIsCaughtByDefault() {
        Scenario scenario = (driver, log) -> {
            PhaseLoop loop = driver.loop();
            String[] cached = {"empty"};
            Promise<String> load = loop.offload(() -> "old").then(value -> cached[0] = value);
            Promise<String> raced = Promise.race(List.of(load, loop.sleep(2000).then(slept -> "timeout")));
            driver.await(raced.then(first -> cached[0] = "new"));
            driver.runUntilIdle();
            assertThat(cached[0]).isEqualTo("new");
        };

        assertThatThrownBy(() -> explorer.explore(scenario)).hasMessageContainingAll("outlasted a wait", "\"old\"");
    }

    @Test
    void standInIsAnsweredAbortedOrFailsAndIsNamed() {
        Exploration found = explorer.explore((driver, log) -> {
            StandIn<String> prices = new StandIn<>(driver.loop(), "prices", () -> "42").mayFailWith(new IOException());
            AbortController deadline = new AbortController();
            driver.loop().setTimeout(deadline::abort, 2000);
            callLine = nextLine();
            Promise<String> call = prices.call(deadline.signal());
            log.record(driver.await(call.catching(failure -> failure.getClass().getSimpleName())));
            log.record(prices.calls() + "/" + prices.abortedCalls());
        });

        assertThat(orders(found)).containsExactlyInAnyOrder("42 1/0", "IOException 1/0", "AbortException 1/1");
        assertThat(found.exhaustive()).isTrue();
        assertThat(found.toString()).contains("prices at " + callLine + " outlasted", "prices failed");
    }

    @Test
    @PhaseLoopTest
    void inAnOrdinaryTestAStandInAnswersInOrderWithNoTimePassing(PhaseLoop loop, LoopDriver driver, OrderLog log) {
        int[] next = {0};
        StandIn<Integer> counter = new StandIn<>(loop, "counter", () -> ++next[0]).mayFailWith(new IOException());
        AbortController controller = new AbortController();
        counter.call().thenAccept(log::record);
        Promise<Integer> aborted = counter.call(controller.signal());
        counter.call().thenAccept(log::record);
        controller.abort();

        assertThatThrownBy(() -> driver.await(aborted)).isInstanceOf(AbortException.class);
        assertThatThrownBy(() -> driver.await(counter.call(controller.signal())))
                .isInstanceOf(AbortException.class);
        driver.runUntilIdle();
        log.assertOrder("1", "2");
        assertThat(counter.calls()).isEqualTo(3);
        assertThat(driver.clock().elapsed()).isZero();
    }
}
