package io.phaseloop;

import static io.phaseloop.support.Waits.untilCollected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class AsyncLocalTest extends PortFixture {
    private final AsyncLocal<Object> request = new AsyncLocal<>();

    private void note() {
        log.add(request.get());
    }

    @Test
    void everyNodeNamedMethodCarriesTheValue() {
        request.run("a", () -> {
            loop.nextTick(this::note);
            loop.queueMicrotask(this::note);
            loop.setTimeout(this::note, 1);
            loop.setInterval(this::note, 2);
            loop.setImmediate(this::note);
            loop.queuePendingCallback(this::note);
            loop.queueCloseCallback(this::note);
            loop.sleep(1).andFinally(this::note);
            Promise.from(CompletableFuture.completedFuture(1)).thenRun(this::note);
            AbortSignal.timeout(1).onAbort(reason -> note());
            loop.offload(request::get).thenAccept(log::add);
        });
        driver.advanceBy(Duration.ofMillis(4));
        assertThat(log).hasSize(12).containsOnly("a");
    }

    @Test
    void settingOrRemovingOneVariableLeavesTheOthersAndTheEarlierSnapshot() {
        List<AsyncLocal<Integer>> variables = List.of(new AsyncLocal<>(), new AsyncLocal<>(), new AsyncLocal<>());
        Callable<String> read =
                () -> variables.stream().map(AsyncLocal::get).toList().toString();
        AsyncLocal.Snapshot all = AsyncLocal.Snapshot.EMPTY;
        for (int i = 0; i < variables.size(); i++) {
            all = all.with(variables.get(i), i);
        }
        assertThat(all.with(variables.get(1), 7).call(read)).isEqualTo("[0, 7, 2]");
        assertThat(all.with(variables.get(0), null).call(read)).isEqualTo("[null, 1, 2]");
        assertThat(all.with(variables.get(1), null).call(read)).isEqualTo("[0, null, 2]");
        assertThat(all.with(variables.get(2), null).call(read)).isEqualTo("[0, 1, null]");
        assertThat(all.with(request, null).call(read)).isEqualTo("[0, 1, 2]");
    }

    @Test
    void schedulersRunTheirTasksWithNoValues() {
        request.run(
                "a",
                () -> loop.setImmediate(() -> {
                    PerPhase<PhaseScheduler> schedulers = loop.schedulers();
                    for (PhaseScheduler scheduler : List.of(
                            schedulers.nextTick(),
                            schedulers.microtask(),
                            schedulers.timers(),
                            schedulers.check(),
                            schedulers.poll())) {
                        scheduler.execute(this::note);
                    }
                    loop.execute(this::note);
                }));
        request.run("the driver's", driver::runUntilIdle);
        assertThat(log).hasSize(6).containsOnlyNulls();
    }

    @Test
    void submitCarriesTheValuesOfItsCallerOnAnyThread() {
        thrownElsewhere(() -> request.run("caller's", () -> {
            var unused = loop.submit(() -> loop.sleep(1).thenRun(this::note));
        }));
        driver.runUntilIdle();
        assertThat(log).containsExactly("caller's");
    }

    @Test
    void interleavedRequestsThatShareASourceKeepTheirOwnValues() {
        Event<String> ready = Event.named("ready");
        EventEmitter source = new EventEmitter();
        Promise<String> shared = source.once(ready);
        for (String name : List.of("a", "b")) {
            request.run(name, () -> {
                source.on(ready, value -> log.add(name + " listens as " + request.get()));
                shared.thenCompose(value -> loop.sleep(name.equals("a") ? 9 : 3))
                        .thenRun(() -> log.add(name + " continues as " + request.get()));
            });
        }
        request.run("source", () -> loop.setImmediate(() -> source.emit(ready, "go")));
        driver.runUntilIdle();
        assertThat(log)
                .containsExactly("a listens as source", "b listens as source", "b continues as b", "a continues as a");
    }

    @Test
    void nestedRunsRestoreTheOuterValuesEvenAfterAFailure() {
        AsyncLocal<String> user = new AsyncLocal<>();
        request.run(
                "outer",
                () -> user.run("ada", () -> {
                    request.run(null, () -> log.add(request.get() + " " + user.get()));
                    assertThatThrownBy(() -> request.call("inner", () -> {
                                throw failure;
                            }))
                            .isSameAs(failure);
                    note();
                }));
        note();
        assertThat(log).containsExactly("null ada", "outer", null);
    }

    @Test
    void callbackThatThrowsLeavesNoValueForTheNext() {
        request.run(
                "a",
                () -> loop.nextTick(() -> {
                    throw new IllegalStateException("broken");
                }));
        loop.nextTick(this::note);
        driver.runUntilIdle();
        assertThat(log).containsOnlyNulls();
        assertThat(uncaught.remove(0)).hasMessage("broken");
    }

    @Test
    void snapshotRestoresValuesOnAnyThread() {
        AsyncLocal.Snapshot snapshot = request.call("a", AsyncLocal::snapshot);
        assertThat(thrownElsewhere(() -> {
                    snapshot.run(this::note);
                    note();
                }))
                .isNull();
        assertThat(log).containsExactly("a", null);
    }

    @Test
    void handleOfAFiredTimerDoesNotKeepTheValue() {
        Object value = new Object();
        WeakReference<Object> reference = new WeakReference<>(value);
        TimerHandle kept = request.call(value, () -> loop.setTimeout(() -> log.add(request.get() != null), 1));
        value = null;
        driver.runUntilIdle();
        untilCollected("the value", reference);
        kept.refresh();
        driver.runUntilIdle();
        assertThat(log).containsExactly(true, false);
    }

    @Test
    void valueIsReleasedOnceItsCallbacksHaveRun() {
        Object value = new Object();
        WeakReference<Object> reference = new WeakReference<>(value);
        Promise<Integer> kept = request.call(value, () -> loop.sleep(1).thenCompose(slept -> Promise.resolve(1)));
        value = null;
        driver.runUntilIdle();
        untilCollected("the value", reference);
        assertThat(driver.await(kept)).isEqualTo(1);
    }
}
