package io.phaseloop.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.AsyncLocal;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Settled;
import io.phaseloop.VirtualClock;
import io.phaseloop.function.CheckedConsumer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The three ports of Node idioms: the loader, the limiter and the outbox. */
class PortsTest {
    private final List<String> log = new ArrayList<>();
    private final VirtualClock clock = new VirtualClock();
    private final DataLoader<Integer, Integer> plusTen = DataLoader.of(keys -> {
        log.add("batch " + keys);
        return Promise.resolve(keys.stream().map(key -> key + 10).toList());
    });

    @Test
    void loadsAtAnyDepthOfMicrotasksShareABatchThatLeavesBeforeAnImmediate() {
        run(loop -> {
            loop.setImmediate(() -> plusTen.load(9));
            plusTen.load(1).thenCompose(plusTen::load);
            Promise.resolve(0)
                    .then(n -> n + 1)
                    .then(n -> n + 1)
                    .thenCompose(plusTen::load)
                    .thenCompose(plusTen::load);
        });
        assertThat(log).containsExactly("batch [1, 2]", "batch [11, 12]", "batch [9]");
    }

    @Test
    void cachedKeyIsNotFetchedAndItsCallerStaysInStepWithTheBatch() {
        run(loop -> {
            plusTen.prime(1, 50).prime(1, 60);
            plusTen.load(1).thenCompose(plusTen::load);
            plusTen.load(2).thenCompose(plusTen::load);
            plusTen.load(2);
            loop.setImmediate(() -> plusTen.load(2).thenAccept(value -> log.add("cached " + value)));
            loop.setTimeout(() -> plusTen.clear(2).load(2), 5);
        });
        assertThat(log).containsExactly("batch [2]", "batch [12, 50]", "cached 12", "batch [2]");
    }

    @Test
    void loaderWithoutCacheSplitsBatchesAndRepeatsKeys() {
        run(loop -> plusTen.withoutCache().maxBatchSize(2).loadMany(List.of(1, 1, 2, 3, 1)));
        assertThat(log).containsExactly("batch [1, 1]", "batch [2, 3]", "batch [1]");
    }

    @Test
    void failureOfOneKeyIsCachedAndSparesTheOthers() {
        IOException missing = new IOException("missing");
        DataLoader<Integer, Integer> loader = DataLoader.withOutcomes(keys -> {
            log.add("batch " + keys);
            return Promise.resolve(List.of(Settled.fulfilled(7), Settled.rejected(missing)));
        });
        List<Settled<Integer>> outcomes = new ArrayList<>();
        run(loop -> loader.loadMany(List.of(1, 2))
                .thenCompose(first -> loader.loadMany(List.of(1, 2)))
                .thenAccept(outcomes::addAll));
        assertThat(outcomes).containsExactly(Settled.fulfilled(7), Settled.rejected(missing));
        assertThat(log).containsExactly("batch [1, 2]");
    }

    @Test
    void failureOfAWholeBatchIsNotCached() {
        DataLoader<Integer, Integer> loader = DataLoader.of(keys -> {
            if (log.isEmpty()) {
                throw new IOException("down");
            }
            return Promise.resolve(keys);
        });
        run(loop -> loader.load(1)
                .catchingCompose(reason -> {
                    log.add(reason.getMessage());
                    return loader.load(1);
                })
                .thenAccept(value -> log.add("value " + value)));
        assertThat(log).containsExactly("down", "value 1");
    }

    @Test
    void batchFunctionThatMiscountsRejectsItsLoads() {
        DataLoader<Integer, Integer> loader = DataLoader.of(keys -> Promise.resolve(List.of()));
        assertThatThrownBy(() -> run(loop -> loader.load(1))).hasMessageContaining("given 1 key(s) and answered 0");
    }

    @Test
    void limiterStartsTasksInOrderAsPlacesFreeUpWithTheirSubmittersValues() {
        AsyncLocal<Integer> request = new AsyncLocal<>();
        ConcurrencyLimiter limiter = new ConcurrencyLimiter(2);
        run(loop -> {
            for (int millis : List.of(30, 10, 15, 5)) {
                request.run(
                        millis,
                        () -> limiter.run(() -> {
                            log.add(request.get() + " at " + clock.currentTimeMillis());
                            return loop.sleep(millis);
                        }));
            }
            log.add(limiter.activeCount() + " active, " + limiter.pendingCount() + " pending");
        });
        assertThat(log).containsExactly("2 active, 2 pending", "30 at 0", "10 at 0", "15 at 10", "5 at 25");
        assertThat(limiter.activeCount()).isZero();
    }

    @Test
    void taskThatThrowsFreesItsPlace() {
        ConcurrencyLimiter limiter = new ConcurrencyLimiter(1);
        run(loop -> {
            limiter.run(() -> {
                        throw new IOException("first failed");
                    })
                    .catchingAccept(reason -> log.add(reason.getMessage()));
            limiter.run(() -> Promise.resolve("second ran")).thenAccept(log::add);
        });
        assertThat(log).containsExactly("first failed", "second ran");
    }

    @Test
    void outboxErrorThatNobodyHearsEndsTheLoop() {
        assertThatThrownBy(() -> run(loop -> new Outbox().end().send("x"))).hasMessage("\"x\" was sent after end()");
    }

    @Test
    void loaderMainMakesTwoCalls() throws Exception {
        assertThat(Printed.by(() -> DataLoader.main(new String[0])))
                .containsExactlyInAnyOrder(
                        "fetch [ada, alan, edsger]",
                        "fetch [grace, tony]",
                        "ada works under john",
                        "alan works under john",
                        "edsger works under john");
    }

    @Test
    void limiterMainStartsTheThirdCallAfterTheFirstEnds() throws Exception {
        assertThat(Printed.by(() -> ConcurrencyLimiter.main(new String[0])))
                .startsWith("start a", "start b", "end a", "start c", "end b", "start d")
                .endsWith("[a.html, b.html, c.html, d.html]");
    }

    @Test
    void outboxErrorFollowsMainAndOvertakesAQueuedPromiseHandler() throws Exception {
        assertThat(Printed.by(() -> Outbox.main(new String[0])))
                .containsExactly(
                        "end of main", "error: \"too late\" was sent after end()", "promise handler", "sent: hello");
    }

    private void run(CheckedConsumer<PhaseLoop> main) {
        PhaseLoop.builder().clock(clock).run(main);
    }
}
