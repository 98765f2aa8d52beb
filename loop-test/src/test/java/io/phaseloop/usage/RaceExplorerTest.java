package io.phaseloop.usage;

import static io.phaseloop.usage.Samples.nextLine;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.ChannelWatch;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Resolvers;
import io.phaseloop.test.Exploration;
import io.phaseloop.test.Order;
import io.phaseloop.test.OrderLog;
import io.phaseloop.test.RaceExplorer;
import io.phaseloop.test.Scenario;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.opentest4j.AssertionFailedError;

class RaceExplorerTest {
    private final RaceExplorer explorer = new RaceExplorer();
    private String timeoutLine;

    private void timeoutAndImmediate(PhaseLoop loop, OrderLog log) {
        timeoutLine = nextLine();
        loop.setTimeout(log.recording("timeout"), 0);
        loop.setImmediate(log.recording("immediate"));
    }

    private static void work(PhaseLoop loop, OrderLog log, String label) {
        loop.offload(() -> label).thenAccept(log::record);
    }

    /** Each order as one string, after checking that its token replays it. */
    private static List<String> orders(RaceExplorer explorer, Scenario scenario) {
        Exploration found = explorer.explore(scenario);
        for (Order order : found.orders()) {
            assertThat(new RaceExplorer().replay(order.token(), scenario)).isEqualTo(order);
        }
        return found.orders().stream()
                .map(order -> String.join(" ", order.labels()))
                .toList();
    }

    @Test
    void timeoutAndImmediateFromMainHaveExactlyTwoOrders() {
        Scenario fromMain = (driver, log) -> timeoutAndImmediate(driver.loop(), log);
        Exploration found = explorer.explore(fromMain);

        assertThat(orders(explorer, fromMain)).containsExactly("immediate timeout", "timeout immediate");
        assertThat(found.orders().get(1).explanation())
                .isEqualTo("1 ms passed between setTimeout at " + timeoutLine + " and the timers phase");
        assertThat(found.exhaustive()).isTrue();
        assertThat(found.coverage())
                .isEqualTo("Exhaustive: tried all 3 timing(s) that can differ within 1 ms of stall.");
        assertThat(orders(explorer.stallMillis(0), fromMain)).containsExactly("immediate timeout");
    }

    @Test
    void timeoutAndImmediateFromAnIoCallbackHaveExactlyOne() {
        Exploration found = explorer.stallMillis(3).assertSingleOrder((driver, log) -> {
            driver.loop().offload(() -> 0).thenRun(() -> timeoutAndImmediate(driver.loop(), log));
        });

        assertThat(found.orders()).extracting(Order::labels).containsExactly(List.of("immediate", "timeout"));
        assertThat(found.exhaustive()).isTrue();
    }

    @Test
    void singleOrderAssertionListsTheOrdersOfARace() {
        assertThatThrownBy(() -> explorer.assertSingleOrder((driver, log) -> timeoutAndImmediate(driver.loop(), log)))
                .isInstanceOf(AssertionFailedError.class)
                .hasMessageContainingAll("2 order(s)", "[timeout, immediate] under timing \"s1:1\": 1 ms passed");
        assertThatThrownBy(() -> explorer.assertSingleOrder((driver, log) -> {}))
                .hasMessageContaining("no label");
    }

    @Test
    void widerRaceNeedsAWiderBound() {
        Scenario scenario = (driver, log) -> {
            driver.loop().setTimeout(log.recording("ten"), 10);
            driver.loop().setTimeout(log.recording("seven"), 7);
        };

        assertThat(orders(explorer.stallMillis(2), scenario)).containsExactly("seven ten");
        assertThat(orders(explorer.stallMillis(3), scenario)).containsExactly("seven ten", "ten seven");
    }

    @Test
    void stallsAtSeveralPlacesCombine() {
        Scenario twoRaces = (driver, log) -> {
            timeoutAndImmediate(driver.loop(), log);
            driver.runUntilIdle();
            driver.loop().setImmediate(() -> timeoutAndImmediate(driver.loop(), log));
        };

        assertThat(orders(explorer, twoRaces)).hasSize(3);
        assertThat(orders(explorer.stallMillis(2), twoRaces)).hasSize(4);
    }

    @Test
    void offloadedWorkFinishesInAnyOrder() {
        assertThat(orders(
                        explorer, (driver, log) -> List.of("a", "b", "c").forEach(id -> work(driver.loop(), log, id))))
                .containsExactlyInAnyOrder("a b c", "a c b", "b a c", "b c a", "c a b", "c b a");
    }

    @Test
    void offloadedWorkFinishesInAnyIteration() {
        assertThat(orders(explorer, (driver, log) -> {
                    work(driver.loop(), log, "work");
                    driver.loop().immediate().thenRun(() -> {
                        log.record(1);
                        driver.loop().setImmediate(log.recording("2"));
                    });
                }))
                .containsExactly("work 1 2", "1 work 2", "1 2 work");
    }

    @Test
    void offloadedWorkFinishesBeforeBetweenOrAfterOtherPollTasks() {
        assertThat(orders(explorer, (driver, log) -> {
                    work(driver.loop(), log, "work");
                    driver.loop().execute(log.recording("1"));
                    driver.loop().execute(log.recording("2"));
                }))
                .containsExactlyInAnyOrder("work 1 2", "1 work 2", "1 2 work");
    }

    @Test
    void workStartedInAPollCallbackNeverOvertakesItsImmediate() {
        Scenario inCallback = (driver, log) -> driver.loop().execute(() -> workThenImmediate(driver.loop(), log));
        Scenario betweenAdvances = (driver, log) -> {
            driver.runUntilIdle();
            workThenImmediate(driver.loop(), log);
        };

        assertThat(orders(explorer, inCallback)).containsExactly("immediate work");
        assertThat(orders(explorer, betweenAdvances)).containsExactly("immediate work");
    }

    private static void workThenImmediate(PhaseLoop loop, OrderLog log) {
        work(loop, log, "work");
        loop.execute(() -> {});
        loop.setImmediate(log.recording("immediate"));
    }

    @Test
    void workRunsOffTheLoopUnderEveryVerb() {
        assertThat(orders(explorer, (driver, log) -> {
                    log.record(driver.await(driver.loop().offload(driver.loop()::inLoop)));
                    work(driver.loop(), log, "iterated");
                    driver.runOneIteration();
                    work(driver.loop(), log, "advanced");
                    driver.advanceBy(Duration.ZERO);
                    log.record("end");
                }))
                .containsExactly("false iterated advanced end");
    }

    @Test
    void beyondItsRunsItSamplesWithASeedAndSaysSo() {
        Scenario sixJobs =
                (driver, log) -> "abcdef".chars().forEach(id -> work(driver.loop(), log, Character.toString(id)));
        RaceExplorer bounded = explorer.maxRuns(10).randomRuns(40);
        Exploration found = bounded.explore(sixJobs);

        assertThat(found.exhaustive()).isFalse();
        assertThat(found.runs()).isEqualTo(50);
        assertThat(found.coverage()).contains("Not exhaustive", "10 simplest", "40 at random with seed 0");
        assertThat(orders(bounded, sixJobs)).hasSizeGreaterThan(20);
        assertThat(bounded.explore(sixJobs)).isEqualTo(found);
        assertThat(bounded.seed(1).explore(sixJobs).orders()).isNotEqualTo(found.orders());
    }

    @Test
    void workBeyondItsControlIsNamedAndNotCalledExhaustive() {
        Exploration ownExecutor =
                explorer.explore((driver, log) -> driver.loop().offload(() -> 0, ForkJoinPool.commonPool()));
        Exploration ownThread = explorer.explore(
                (driver, log) -> CompletableFuture.runAsync(() -> driver.loop().execute(log.recording("far")))
                        .join());

        assertThat(ownExecutor.exhaustive()).isFalse();
        assertThat(ownExecutor.coverage()).contains("Not exhaustive", "offloaded work at RaceExplorerTest.java");
        assertThat(ownThread.coverage()).contains("Not exhaustive", "execute at RaceExplorerTest.java");
    }

    @Test
    void stagesAndChannelsAreBeyondItsControlToo() {
        Exploration stage =
                explorer.explore((driver, log) -> driver.await(Promise.from(CompletableFuture.supplyAsync(() -> 0))));
        Exploration channel = explorer.explore((driver, log) -> {
            Pipe pipe = Pipe.open();
            pipe.sink().close();
            Resolvers<Integer> ready = Promise.withResolvers();
            ChannelWatch watch = driver.loop().watch(pipe.source(), SelectionKey.OP_READ, ready::resolve);
            driver.await(ready.promise());
            watch.closeChannel();
        });

        assertThat(stage.exhaustive()).isFalse();
        assertThat(channel.exhaustive()).isFalse();
    }

    @Test
    void exactlyEnoughRunsAreExhaustive() {
        Scenario scenario = (driver, log) -> timeoutAndImmediate(driver.loop(), log);

        assertThat(explorer.maxRuns(3).explore(scenario).exhaustive()).isTrue();
        assertThat(explorer.maxRuns(2).randomRuns(0).explore(scenario).exhaustive())
                .isFalse();
    }

    @Test
    void failureUnderOneTimingNamesItAndKeepsTheCause() {
        RuntimeException tooSoon = new IllegalStateException("too soon");
        Scenario scenario = (driver, log) -> {
            driver.loop().setImmediate(log.recording("ready"));
            driver.loop().sleep(0).thenRun(() -> {
                if (log.labels().isEmpty()) {
                    throw tooSoon;
                }
            });
        };

        assertThatThrownBy(() -> explorer.explore(scenario))
                .hasMessageContainingAll("\"s1:1\"", "too soon")
                .hasCause(tooSoon);
        assertThatThrownBy(() -> explorer.replay("s1:1", scenario)).hasCause(tooSoon);
        assertThatThrownBy(PhaseLoop::current).hasMessageContaining("needs a loop");
    }

    @Test
    void leaksAndRunawaysFailARun() {
        assertThatThrownBy(() -> explorer.explore((driver, log) -> driver.loop().keepAlive("lease")))
                .hasMessageContaining("lease, created at RaceExplorerTest.java");
        assertThatThrownBy(() -> explorer.runawayLimit(50)
                        .explore((driver, log) -> driver.loop().setInterval(() -> {}, 1)))
                .hasMessageContaining("50 iterations");
    }

    @Test
    void workThatNeverEndsIsNamed() {
        Scenario stuck = (driver, log) -> driver.loop().offload(() -> {
            new CountDownLatch(1).await();
            return 0;
        });

        assertThatThrownBy(() -> explorer.realTimeLimit(Duration.ofMillis(30)).explore(stuck))
                .hasMessageContaining("30 ms of real time for offloaded work at RaceExplorerTest.java");
    }

    @Test
    void scenarioThatChangesBetweenRunsIsReported() {
        AtomicInteger runs = new AtomicInteger();

        assertThatThrownBy(() -> explorer.explore((driver, log) -> {
                    if (runs.getAndIncrement() == 0) {
                        timeoutAndImmediate(driver.loop(), log);
                    }
                }))
                .hasMessageContaining("differs from run to run");
    }

    @Test
    void badTokensAndOptionsAreExplained() {
        for (String token : List.of("", "s1", "s1:0", "s1:1,", "x1:1", "s1:9999999999")) {
            assertThatThrownBy(() -> explorer.replay(token, (driver, log) -> {}))
                    .hasMessageContaining("is not a timing");
        }
        assertThatThrownBy(() -> explorer.replay("s7:1", (driver, log) -> {})).hasMessageContaining("does not fit");
        assertThatThrownBy(() -> explorer.stallMillis(-1)).hasMessage("stallMillis is -1. Pass at least 0.");
        assertThatThrownBy(() -> explorer.maxRuns(0)).hasMessage("maxRuns is 0. Pass at least 1.");
    }
}
