package io.phaseloop.conformance.adapters;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.phaseloop.AsyncLocal;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Registration;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.subscribers.TestSubscriber;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The schedulers for blocking work. */
class OffloadTest extends OnDrivenLoop {
    private final CountDownLatch begun = new CountDownLatch(1);
    private final CompletableFuture<String> ending = new CompletableFuture<>();

    private void blockUntilInterrupted() {
        try {
            begun.countDown();
            new CountDownLatch(1).await();
        } catch (InterruptedException expected) {
            ending.complete("interrupted");
        }
    }

    @ParameterizedTest
    @EnumSource
    void keepsARunLoopAliveUntilTheResultIsBack(Library library) {
        TestSubscriber<String> seen = new TestSubscriber<>();
        PhaseLoop.run(own -> {
            CompletableFuture<Void> onlyTheWorkIsLeft = new CompletableFuture<>();
            own.setTimeout(() -> onlyTheWorkIsLeft.complete(null), 1);
            Flowable<String> work = Flowable.fromCallable(() -> {
                onlyTheWorkIsLeft.join();
                return "on the loop: " + own.inLoop();
            });
            library.view(own, Phase.CHECK)
                    .emitOn(library.offload(own).subscribeOn(work))
                    .map(text -> text + ", then " + own.phase())
                    .subscribe(seen);
        });
        seen.assertResult("on the loop: false, then CHECK");
    }

    @ParameterizedTest
    @EnumSource
    void holdsVirtualTimeFromHopToHop(Library library) {
        View offload = library.offload(loop);
        Flowable<Integer> work = offload.hop(offload.subscribeOn(Flowable.range(0, 2000)));
        var seen = library.view(loop, Phase.TIMERS)
                .timeout(work.takeLast(1), Duration.ofMillis(1), Flowable.just(-1))
                .test();
        driver.runUntilIdle();
        seen.assertResult(1999);
        assertThat(millis()).isZero();
        assertThat(loop.activeResources()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void delaysAndPeriodsFollowTheLoopsClock(Library library) {
        View offload = library.offload(loop);
        List<String> runs = new CopyOnWriteArrayList<>();
        offload.schedule(() -> runs.add("once " + offload.nowMillis() + " " + loop.inLoop()), MILLISECONDS.toNanos(15));
        Registration ticking = offload.everyMillis(10, () -> runs.add("tick " + offload.nowMillis()));
        driver.advanceBy(Duration.ofMillis(35));
        ticking.close();
        driver.runUntilIdle();
        assertThat(runs).containsExactly("tick 10", "once 15 false", "tick 20", "tick 30");
    }

    @ParameterizedTest
    @EnumSource
    void workerRunsOneTaskAtATimeInOrderFromAnyThread(Library library) {
        View.Tasks worker = library.offload(loop).newWorker();
        AtomicInteger inside = new AtomicInteger();
        List<Integer> order = new ArrayList<>();
        IntConsumer submit = number -> worker.now().execute(() -> {
            order.add(inside.incrementAndGet() == 1 ? number : -1);
            Thread.onSpinWait();
            inside.decrementAndGet();
        });
        elsewhere(() -> IntStream.range(0, 100).forEach(submit));
        IntStream.range(100, 200).forEach(submit);
        driver.runUntilIdle();
        assertThat(order).isEqualTo(IntStream.range(0, 200).boxed().toList());
    }

    @ParameterizedTest
    @EnumSource
    void tasksOfTheSchedulerRunSideBySideWithNoValues(Library library) {
        AsyncLocal<String> request = new AsyncLocal<>();
        Phaser meeting = new Phaser(2);
        List<String> seen = new CopyOnWriteArrayList<>();
        View offload = library.offload(loop);
        Runnable meet = () -> seen.add(meeting.arriveAndAwaitAdvance() + " " + request.get());
        request.run("A", () -> List.of(meet, meet).forEach(task -> offload.schedule(task, 0)));
        driver.runUntilIdle();
        assertThat(seen).containsExactly("1 null", "1 null");
    }

    enum Stop {
        TASK,
        WORKER,
        SCHEDULER
    }

    static Stream<Arguments> stops() {
        return Stream.of(Library.values())
                .flatMap(library -> Stream.of(Stop.values()).map(stop -> Arguments.of(library, stop)));
    }

    @ParameterizedTest
    @MethodSource("stops")
    void disposalFromAnotherThreadInterruptsTheWorkAndLetsGoOfTheLoop(Library library, Stop stop) throws Exception {
        View offload = library.offload(loop);
        Registration disposal;
        if (stop == Stop.TASK) {
            disposal = offload.schedule(this::blockUntilInterrupted, 0);
        } else {
            View.Tasks worker = offload.newWorker();
            worker.now().execute(this::blockUntilInterrupted);
            worker.now().execute(() -> log.add("queued behind it"));
            disposal = stop == Stop.WORKER ? worker.disposal() : offload::dispose;
        }
        begun.await();
        elsewhere(disposal::close);
        driver.runUntilIdle();
        assertThat(ending.get()).isEqualTo("interrupted");
        driver.runUntilIdle();
        assertThat(log).isEmpty();
        assertThat(loop.activeResources()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void taskThatDisposesOfItsOwnWorkerIsNotInterrupted(Library library) {
        View.Tasks worker = library.offload(loop).newWorker();
        worker.now().execute(() -> {
            worker.disposal().close();
            loop.call(() -> "the loop has heard").join();
            ending.complete("interrupted: " + Thread.interrupted());
        });
        driver.runUntilIdle();
        assertThat(ending).isCompletedWithValue("interrupted: false");
    }

    @ParameterizedTest
    @EnumSource
    void closingFinishesACallThatIsOffloaded(Library library) {
        CompletableFuture<String> closing = new CompletableFuture<>();
        Flowable<String> work = library.offload(loop).subscribeOn(Flowable.fromCallable(closing::join));
        Maybe<String> back = library.view(loop, Phase.CHECK).hop(work).firstElement();
        var call = library.<String>fromPromise(loop, signal -> library.toPromise(back, signal))
                .test();
        loop.setImmediate(() -> closing.complete("done"));
        closeGracefully();
        call.assertResult("done");
    }

    private Flowable<Integer> offloadedUntilTheCut(Library library) {
        CompletableFuture<Integer> cut = new CompletableFuture<>();
        var unused = loop.sleep(Duration.ofDays(1)).andFinally(() -> cut.complete(0));
        return library.offload(loop)
                .subscribeOn(Flowable.fromCallable(cut::join).concatWith(Flowable.range(1, 999)));
    }

    @ParameterizedTest
    @EnumSource
    void resultsOfWorkThatClosingAwaitsStillReachTheLoop(Library library) {
        var seen = library.view(loop, Phase.CHECK)
                .hop(offloadedUntilTheCut(library))
                .count()
                .test();
        closeGracefully();
        seen.assertResult(1000L);
    }

    @ParameterizedTest
    @EnumSource
    void timeoutOnWorkThatClosingAwaitsDoesNotExpireEarly(Library library) {
        var seen = library.view(loop, Phase.TIMERS)
                .timeout(offloadedUntilTheCut(library), Duration.ofHours(1), Flowable.empty())
                .count()
                .test();
        closeGracefully();
        seen.assertResult(1000L);
    }

    @ParameterizedTest
    @EnumSource
    void emitOnRefusesIt(Library library) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> library.offload(loop).emitOn(Flowable.never()))
                .withMessageContaining("offload scheduler");
    }
}
