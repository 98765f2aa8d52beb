package io.phaseloop.conformance.adapters;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.sun.management.ThreadMXBean;
import io.phaseloop.AsyncLocal;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.processors.PublishProcessor;
import io.reactivex.rxjava3.schedulers.Schedulers;
import io.reactivex.rxjava3.subscribers.TestSubscriber;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

class EmitOnTest extends OnDrivenLoop {
    private final PublishProcessor<String> source = PublishProcessor.create();

    @ParameterizedTest
    @MethodSource(Library.IN_EACH_PHASE)
    void eachSignalTakesThePlaceOfAPlainCallbackQueuedAtThatMoment(Library library, Phase phase) {
        var plain = loop.schedulers().get(phase);
        library.view(loop, phase)
                .emitOn(source)
                .doOnNext(this::note)
                .doOnComplete(() -> note("end"))
                .subscribe();
        plain.execute(() -> note("a"));
        source.onNext("1");
        plain.execute(() -> note("b"));
        source.onNext("2");
        plain.execute(() -> note("c"));
        source.onComplete();
        plain.execute(() -> note("d"));
        driver.runUntilIdle();
        assertThat(log)
                .isEqualTo(List.of("a", "1", "b", "2", "c", "end", "d").stream()
                        .map(label -> label + " " + phase)
                        .toList());
    }

    @ParameterizedTest
    @EnumSource
    void nextTicksRunBetweenElementsUnlikeWithTheLibrarysOwnHop(Library library) {
        View check = library.view(loop, Phase.CHECK);
        for (Flowable<Integer> hopped : List.of(check.emitOn(Flowable.just(1, 2)), check.hop(Flowable.just(1, 2)))) {
            hopped.doOnNext(value -> {
                        log.add("value");
                        loop.nextTick(() -> log.add("tick"));
                    })
                    .subscribe();
        }
        driver.runUntilIdle();
        assertThat(log).containsExactly("value", "tick", "value", "tick", "value", "value", "tick", "tick");
    }

    @ParameterizedTest
    @MethodSource(Library.IN_EACH_PHASE)
    void errorStaysBehindValuesWhicheverThreadsSignal(Library library, Phase phase) {
        TestSubscriber<String> seen = library.view(loop, phase)
                .emitOn(source)
                .doOnEach(signal -> log.add(loop.phase().name()))
                .test();
        elsewhere(() -> source.onNext("foreign"));
        source.onNext("own");
        elsewhere(() -> source.onError(new IOException()));
        driver.runUntilIdle();
        seen.assertFailure(IOException.class, "foreign", "own");
        assertThat(log).hasSize(3).containsOnly(phase.name());
    }

    @ParameterizedTest
    @EnumSource
    void requestsNoMoreThanThePrefetchOrTheDemand(Library library) {
        List<Long> requests = new ArrayList<>();
        TestSubscriber<Integer> seen = library.view(loop, Phase.CHECK)
                .emitOn(Flowable.range(0, 100).doOnRequest(requests::add), 4)
                .test(0);
        assertThat(requests).isEmpty();
        seen.request(9);
        assertThat(requests).containsExactly(4L);
        driver.runUntilIdle();
        assertThat(requests).containsExactly(4L, 3L, 2L);
        seen.assertValueCount(9).assertNotComplete();
    }

    @ParameterizedTest
    @EnumSource
    void endlessSourceDoesNotStarveOtherPhases(Library library) {
        TestSubscriber<Integer> seen = library.view(loop, Phase.CHECK)
                .emitOn(Flowable.just(1).repeat())
                .test();
        loop.setImmediate(() -> loop.execute(seen::cancel));
        driver.runUntilIdle();
        seen.assertValueCount(256);
    }

    @ParameterizedTest
    @EnumSource
    void cancellingInsideOnNextStopsTheSourceAndWhatIsQueued(Library library) {
        TestSubscriber<String> seen = library.view(loop, Phase.CHECK)
                .emitOn(source)
                .doOnNext(log::add)
                .take(1)
                .test();
        source.onNext("1");
        source.onNext("2");
        driver.runUntilIdle();
        seen.assertResult("1");
        assertThat(log).containsExactly("1");
        assertThat(source.hasSubscribers()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void interleavedRequestsOnOneSourceKeepTheirOwnValues(Library library) {
        AsyncLocal<String> request = new AsyncLocal<>();
        View view = library.view(loop, Phase.MICROTASK);
        for (String name : List.of("A", "B")) {
            request.run(
                    name,
                    () -> view.emitOn(source)
                            .doOnEach(signal -> loop.setImmediate(() -> log.add(name + " sees " + request.get())))
                            .subscribe());
        }
        view.hop(source)
                .doOnNext(value -> log.add("plain hop sees " + request.get()))
                .subscribe();
        request.run("A", () -> source.onNext("from A"));
        driver.runUntilIdle();
        request.run("B", source::onComplete);
        driver.runUntilIdle();
        assertThat(log).containsExactly("plain hop sees null", "A sees A", "B sees B", "A sees A", "B sees B");
    }

    @ParameterizedTest
    @MethodSource(Library.IN_EACH_PHASE)
    void keepsOrderFromAFastProducerOnAnotherThread(Library library, Phase phase) {
        int count = phase == Phase.TIMERS ? 2_000 : 20_000;
        try (PhaseLoop started = PhaseLoop.start()) {
            List<Integer> seen = library.view(started, phase)
                    .emitOn(Flowable.range(0, count).subscribeOn(Schedulers.single()), 64)
                    .filter(value -> started.phase() == phase)
                    .toList()
                    .blockingGet();
            assertThat(seen).isEqualTo(IntStream.range(0, count).boxed().toList());
        }
    }

    @ParameterizedTest
    @EnumSource
    void disposedSchedulerIsAnErrorBehindWhatItAccepted(Library library) {
        View view = library.view(loop, Phase.CHECK);
        TestSubscriber<String> seen = view.emitOn(source).test();
        source.onNext("accepted");
        view.dispose();
        source.onNext("refused");
        driver.runUntilIdle();
        seen.assertFailure(RejectedExecutionException.class, "accepted");
        assertThat(source.hasSubscribers()).isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void elementAllocatesNothing(Library library) {
        int count = 200_000;
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        TestSubscriber<Long> seen = library.view(loop, Phase.CHECK)
                .emitOn(Flowable.fromIterable(Collections.nCopies(count, "same")))
                .count()
                .toFlowable()
                .test();
        long before = threads.getCurrentThreadAllocatedBytes();
        driver.runUntilIdle();
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(4L * count);
        seen.assertResult((long) count);
    }

    @ParameterizedTest
    @EnumSource
    void prefetchMustBePositive(Library library) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> library.view(loop, Phase.CHECK).emitOn(source, 0))
                .withMessageContaining("prefetch of 0");
    }
}
