package io.phaseloop.events;

import static io.phaseloop.support.Waits.onOtherThread;
import static io.phaseloop.support.Waits.untilCollected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.AbortSignal;
import io.phaseloop.LoopClosedException;
import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.PortFixture;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Threads, memory and scale. The order of listeners is compared with Node's in the conformance module. */
class EventEmitterTest extends PortFixture {
    private static final Event<Integer> DATA = Event.named("data");

    /** Quadratic work on this many would take far longer than a test is allowed. */
    private static final int MANY = 400_000;

    private final EventEmitter emitter = new EventEmitter();

    @Test
    void unheardErrorIsThrownAsItIsAndANullOneIsRefused() {
        assertThatThrownBy(() -> emitter.emit(Event.ERROR, failure)).isSameAs(failure);
        emitter.on(Event.ERROR, log::add);
        assertThatThrownBy(() -> emitter.emit(Event.ERROR, null)).hasMessageContaining("null error");
    }

    @Test
    void promiseOfTheErrorEventIsFulfilledWithIt() {
        loop.setImmediate(() -> emitter.emit(Event.ERROR, failure));
        assertThat(driver.await(emitter.once(Event.ERROR))).isSameAs(failure);
    }

    @Test
    void sourceHearsOfAListenerJustBeforeItIsAdded() {
        EventEmitter eager = new EventEmitter() {
            @Override
            protected void listenerAdded(Event<?> event) {
                if (event == DATA) {
                    log.add(listenerCount(DATA));
                    log.add(emit(DATA, 6));
                    loop.nextTick(() -> emit(DATA, 7));
                }
            }
        };
        assertThat(driver.await(eager.once(DATA))).isEqualTo(7);
        assertThat(log).containsExactly(0, false);
        assertThat(eager.eventNames()).isEmpty();
    }

    @Test
    void onlyRemovalByRegistrationWorksFromAnotherThread() {
        assertThat(thrownElsewhere(() -> emitter.emit(DATA, 1))).hasMessageContaining("emit() was called on thread");
        assertThat(thrownElsewhere(() -> emitter.on(DATA, log::add))).hasMessageContaining("on() was called on thread");
        assertThat(thrownElsewhere(emitter.on(DATA, log::add)::close)).isNull();
        driver.runUntilIdle();
        assertThat(emitter.emit(DATA, 1)).isFalse();
    }

    @Test
    void listenerClosedOnAnotherThreadMissesEvenTheEmitUnderWay() {
        Registration second = emitter.on(DATA, log::add);
        emitter.prependOnceListener(DATA, value -> onOtherThread(second::close));
        emitter.emit(DATA, 1);
        assertThat(emitter.emit(DATA, 2)).isFalse();
        assertThat(log).isEmpty();
        driver.runUntilIdle();
        assertThat(emitter.eventNames()).isEmpty();
    }

    @Test
    void errorIsThrownOnceAnotherThreadHasClosedItsOnlyListener() {
        onOtherThread(emitter.on(Event.ERROR, log::add)::close);
        assertThatThrownBy(() -> emitter.emit(Event.ERROR, failure)).isSameAs(failure);
    }

    @Test
    void promiseBelongsToTheEmittersLoopWhereAThreadDrivesTwo() {
        AbortSignal aborted = AbortSignal.abort();
        try (LoopDriver newer = PhaseLoop.builder().driver()) {
            assertThat(PhaseLoop.current()).isSameAs(newer.loop());
            for (Promise<Integer> next : List.of(emitter.once(DATA), emitter.once(DATA, aborted))) {
                assertThat(next.loop()).isSameAs(loop);
                next.catchingAccept(reason -> {});
            }
        }
    }

    @Test
    void closingRejectsAWaitingPromiseAndThatIsNotUnhandled() {
        emitter.once(DATA).andFinally(() -> log.add(emitter.eventNames()));
        emitter.once(DATA).catchingAccept(LoopClosedException.class, reason -> log.add("closed"));
        driver.runUntilIdle();
        System.gc();
        driver.close();
        assertThat(log).containsExactly(List.of(), "closed");
    }

    @Test
    void retryAfterTheCutDoesNotSpinAndStillHearsTheEvent() {
        retry();
        emitter.once(DATA).catchingAccept(reason -> loop.queueCloseCallback(() -> emitter.emit(DATA, 7)));
        driver.close();
        assertThat(log).containsExactly("retry", 7);
    }

    private void retry() {
        emitter.once(DATA).thenAccept(log::add, reason -> {
            log.add("retry");
            retry();
        });
    }

    @Test
    void promiseStaysPendingWhenTheLoopRunsDry() {
        List<Object> kept = new ArrayList<>();
        PhaseLoop.run(dry -> {
            EventEmitter silent = new EventEmitter();
            kept.addAll(List.of(silent.once(DATA), silent));
        });
        assertThat(kept.get(0)).hasToString("Promise { <pending> }");
    }

    @Test
    void waitingPromiseIsCollectedWithItsEmitter() {
        WeakReference<Promise<Integer>> waiting = new WeakReference<>(new EventEmitter().once(DATA));
        driver.runUntilIdle();
        untilCollected("the promise", waiting);
    }

    @Test
    void staleRegistrationRemovesNoLaterListener() {
        Consumer<Integer> listener = log::add;
        Registration stale = emitter.on(DATA, listener);
        emitter.removeAllListeners(DATA);
        emitter.on(DATA, listener);
        stale.close();
        emitter.emit(DATA, 1);
        assertThat(log).containsExactly(1);
    }

    @Test
    void randomChangesAgreeWithAPlainList() {
        Random random = new Random(3);
        List<Consumer<Integer>> pool = numberedListeners(4);
        List<Integer> expected = new ArrayList<>();
        for (int step = 0; step < 3000; step++) {
            int id = random.nextInt(pool.size());
            // The list grows long and shrinks again, since a long one is searched in another way.
            int action = random.nextInt(step % 1000 < 300 ? 3 : 6);
            if (action == 0) {
                emitter.on(DATA, pool.get(id));
                expected.add(id);
            } else if (action == 1) {
                emitter.prependListener(DATA, pool.get(id));
                expected.add(0, id);
            } else {
                emitter.off(DATA, pool.get(id));
                if (expected.contains(id)) {
                    expected.remove(expected.lastIndexOf(id));
                }
            }
            log.clear();
            emitter.emit(DATA, step);
            assertThat(log).isEqualTo(expected);
        }
    }

    @Test
    void manyOnceListenersRemoveThemselvesDuringOneEmit() {
        numberedListeners(MANY).forEach(listener -> emitter.prependOnceListener(DATA, listener));
        emitter.emit(DATA, 0);
        assertThat(log).hasSize(MANY).startsWith(MANY - 1).endsWith(0);
        assertThat(emitter.eventNames()).isEmpty();
    }

    @Test
    void manyListenersAreRemovedOldestFirst() {
        List<Consumer<Integer>> listeners = numberedListeners(MANY);
        listeners.forEach(listener -> emitter.on(DATA, listener));
        listeners.subList(0, MANY - 1).forEach(listener -> emitter.off(DATA, listener));
        emitter.emit(DATA, 0);
        assertThat(log).containsExactly(MANY - 1);
    }

    @Test
    void removedListenerIsReleased() {
        emitter.on(DATA, log::add);
        WeakReference<Consumer<Integer>> removed = new WeakReference<>(addEmitAndRemove());
        untilCollected("the listener", removed);
        assertThat(emitter.listenerCount(DATA)).isEqualTo(1);
    }

    private Consumer<Integer> addEmitAndRemove() {
        Consumer<Integer> listener = log::add;
        emitter.on(DATA, listener);
        emitter.emit(DATA, 1);
        emitter.off(DATA, listener);
        return listener;
    }

    private List<Consumer<Integer>> numberedListeners(int count) {
        return IntStream.range(0, count)
                .<Consumer<Integer>>mapToObj(id -> value -> log.add(id))
                .toList();
    }
}
