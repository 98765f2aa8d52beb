package io.phaseloop.test;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.TimerHandle;
import io.phaseloop.test.Choices.Detour;
import io.phaseloop.test.Choices.Fork;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The explorer skips the amounts of time that cannot matter. Trying every millisecond must find no further order. */
class DeadlinesTest {
    private static final int MOST_RUNS = 3000;

    @Test
    void skippedTimingsHideNoOrder() {
        compare(0, 40, 5);
    }

    /** In these, an order needs time to be lost earlier than where its loss first shows, or a timer not to be due. */
    @ParameterizedTest
    @ValueSource(ints = {1141, 1504, 1862, 2381, 4513})
    void timeThatIsLostEarlierHidesNoOrder(int seed) {
        compare(seed, 1, 7);
    }

    @Test
    @Tag("thorough")
    void skippedTimingsHideNoOrderOfLargerPrograms() {
        compare(1000, Integer.getInteger("phaseloop.programs", 300), 7);
    }

    private static void compare(int firstSeed, int programs, int calls) {
        int compared = 0;
        for (int seed = firstSeed; seed < firstSeed + programs; seed++) {
            int stallMillis = seed % 3;
            Scenario scenario = program(seed, calls);
            Set<List<String>> all = everyMillisecond(scenario, stallMillis);
            if (!all.isEmpty()) {
                compared++;
                Exploration found = new RaceExplorer()
                        .stallMillis(stallMillis)
                        .maxRuns(MOST_RUNS)
                        .explore(scenario);
                assertThat(found.orders().stream().map(Order::labels))
                        .as("seed %d", seed)
                        .containsExactlyInAnyOrderElementsOf(all);
            }
        }
        assertThat(compared).isGreaterThan(programs / 2);
    }

    /** Empty if that takes too many runs. */
    private static Set<List<String>> everyMillisecond(Scenario scenario, int stallMillis) {
        Set<List<String>> orders = new HashSet<>();
        Deque<List<Detour>> waiting = new ArrayDeque<>(List.of(List.of()));
        for (int runs = 0; !waiting.isEmpty(); runs++) {
            if (runs + waiting.size() > MOST_RUNS) {
                return Set.of();
            }
            List<Detour> detours = waiting.pop();
            Choices choices = Choices.planned(stallMillis, detours);
            Trial trial = new Trial("every", Limits.DEFAULT, choices);
            trial.run(() -> scenario.run(trial.driver(), trial.log()));
            orders.add(trial.log().labels());
            int first = detours.isEmpty() ? 0 : detours.get(detours.size() - 1).fork() + 1;
            for (Fork fork : choices.forks().subList(first, choices.forks().size())) {
                for (int option = 1; option <= fork.lastOption(); option++) {
                    List<Detour> longer = new ArrayList<>(detours);
                    longer.add(new Detour(fork.kind(), fork.index(), option));
                    waiting.add(longer);
                }
            }
        }
        return orders;
    }

    private record Call(int id, int parent, int kind, int millis, int target) {}

    private static Scenario program(int seed, int size) {
        SplittableRandom random = new SplittableRandom(seed);
        List<Call> calls = new ArrayList<>();
        for (int id = 0; id < size; id++) {
            int parent = random.nextInt(3) == 0 ? -1 : random.nextInt(id + 1) - 1;
            calls.add(new Call(id, parent, random.nextInt(12), 1 + random.nextInt(7), random.nextInt(size)));
        }
        return (driver, log) -> {
            makeCalls(calls, -1, new TimerHandle[size], driver, log);
            driver.runUntilIdle();
        };
    }

    private static void makeCalls(List<Call> calls, int parent, TimerHandle[] timers, LoopDriver driver, OrderLog log) {
        PhaseLoop loop = driver.loop();
        for (Call call : calls.stream().filter(each -> each.parent == parent).toList()) {
            Runnable body = () -> {
                log.record(call.id);
                makeCalls(calls, call.id, timers, driver, log);
            };
            switch (call.kind) {
                case 0, 1 -> loop.setImmediate(body);
                case 2, 3 -> loop.offload(() -> 0).thenRun(body::run);
                case 4 -> {
                    driver.busy(Duration.ofMillis(call.millis));
                    body.run();
                }
                case 5 -> {
                    if (timers[call.target] != null) {
                        timers[call.target].cancel();
                    }
                    body.run();
                }
                case 6 -> {
                    AtomicInteger beats = new AtomicInteger();
                    timers[call.id] = loop.setInterval(
                            () -> {
                                if (beats.incrementAndGet() == 2) {
                                    timers[call.id].cancel();
                                    log.record(call.id + " again");
                                } else {
                                    body.run();
                                }
                            },
                            call.millis);
                }
                default -> timers[call.id] = loop.setTimeout(body, call.millis);
            }
        }
    }
}
