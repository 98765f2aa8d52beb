package io.phaseloop.outside;

import static io.phaseloop.diagnostics.Trace.label;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.tuple;

import io.phaseloop.CallbackRun;
import io.phaseloop.LoopBuilder;
import io.phaseloop.LoopListener;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Resolvers;
import io.phaseloop.VirtualClock;
import io.phaseloop.diagnostics.Trace;
import io.phaseloop.diagnostics.TraceEntry;
import io.phaseloop.diagnostics.TraceRecorder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class TraceRecorderTest {
    private final VirtualClock clock = new VirtualClock();
    private final TraceRecorder recorder = new TraceRecorder();
    private final LoopBuilder recorded = PhaseLoop.builder().clock(clock).listener(recorder);

    @Test
    void recordsIterationPhaseTimeDurationLabelAndCause() {
        clock.busy(ofMillis(100));
        recorded.run(loop -> loop.setTimeout(
                () -> {
                    label("timeout");
                    clock.busy(ofMillis(3));
                    loop.setImmediate(() -> label("immediate"));
                    loop.nextTick(() -> label("tick"));
                },
                10));

        assertThat(entries())
                .extracting(
                        TraceEntry::serial,
                        TraceEntry::iteration,
                        TraceEntry::phase,
                        TraceEntry::time,
                        TraceEntry::duration,
                        TraceEntry::label,
                        entry -> entry.origin().kind(),
                        entry -> entry.origin().cause())
                .containsExactly(
                        tuple(1L, 0L, Phase.MAIN, ofMillis(0), ofMillis(0), null, "main", 0L),
                        tuple(2L, 1L, Phase.TIMERS, ofMillis(10), ofMillis(3), "timeout", "setTimeout", 1L),
                        tuple(3L, 1L, Phase.NEXT_TICK, ofMillis(13), ofMillis(0), "tick", "nextTick", 2L),
                        tuple(4L, 2L, Phase.CHECK, ofMillis(13), ofMillis(0), "immediate", "setImmediate", 2L));
    }

    @Test
    void siteIsTheLineThatScheduled() {
        recorded.run(loop -> {
            loop.nextTick(labelWithLine());
            loop.queueMicrotask(labelWithLine());
            loop.setTimeout(labelWithLine(), 1);
            loop.setImmediate(labelWithLine());
            loop.queuePendingCallback(labelWithLine());
            loop.queueCloseCallback(labelWithLine());
            loop.onceBeforeExit(labelWithLine());
            loop.execute(labelWithLine());
            Promise.resolve().thenRun(labelWithLine()::run);
        });

        assertThat(entries().subList(1, entries().size()))
                .hasSize(9)
                .allSatisfy(entry -> assertThat(entry.origin().site()).hasToString(entry.label()));
    }

    @Test
    void workFromAnotherThreadHasASiteButNoCause() {
        try (PhaseLoop loop = PhaseLoop.builder().listener(recorder).start()) {
            loop.schedulers().check().execute(labelWithLine());
        }

        assertThat(entries()).singleElement().satisfies(entry -> {
            assertThat(entry.phase()).isEqualTo(Phase.CHECK);
            assertThat(entry.origin().site()).hasToString(entry.label());
            assertThat(entry.origin().cause()).isZero();
        });
    }

    @Test
    void causeOfAPromiseHandlerIsTheCallbackThatSettledThePromise() {
        recorded.run(loop -> {
            Resolvers<Integer> answer = Promise.withResolvers();
            answer.promise().thenRun(() -> label("handler"));
            loop.setImmediate(() -> answer.resolve(42));
        });

        assertThat(entries())
                .extracting(TraceEntry::phase, entry -> entry.origin().cause())
                .containsExactly(tuple(Phase.MAIN, 0L), tuple(Phase.CHECK, 1L), tuple(Phase.MICROTASK, 2L));
    }

    @Test
    void keepsOnlyTheMostRecentAndCountsTheRest() {
        TraceRecorder small = new TraceRecorder(3);
        PhaseLoop.builder().listener(small).run(loop -> {
            for (int i = 0; i < 9; i++) {
                loop.nextTick(() -> {});
            }
        });

        assertThat(small.trace().entries()).extracting(TraceEntry::serial).containsExactly(8L, 9L, 10L);
        assertThat(small.trace().dropped()).isEqualTo(7);
        assertThat(small.trace().toString()).startsWith("(7 earlier callback(s) not kept)\n");
    }

    @Test
    void labelsAreJoinedAndCutBetweenCharacters() {
        recorded.run(loop -> {
            label("one");
            label("two");
            loop.nextTick(() -> {
                label("x" + "😀".repeat(1_000));
                label("more");
            });
        });

        assertThat(entries()).extracting(TraceEntry::label).containsExactly("one, two", "x" + "😀".repeat(99) + "…");
    }

    @Test
    void labelReachesEveryRecorderOfTheLoopAndNothingOutsideItsCallbacks() {
        TraceRecorder second = new TraceRecorder();
        recorded.listener(second).run(loop -> label("inside"));
        label("outside");
        PhaseLoop.run(loop -> label("unrecorded"));

        assertThat(entries()).extracting(TraceEntry::label).containsExactly("inside");
        assertThat(second.trace().entries()).isEqualTo(entries());
    }

    @Test
    void anotherThreadSeesTheCallbackThatIsBlockingAndItsTraceNeverChanges() throws Exception {
        Semaphore entered = new Semaphore(0);
        Semaphore release = new Semaphore(0);
        Trace during;
        try (PhaseLoop loop = PhaseLoop.builder().listener(recorder).start()) {
            loop.execute(() -> {
                label("stuck");
                Offenders.blockUntilReleased(entered, release);
            });
            entered.acquire();
            during = recorder.trace();
            release.release();
        }

        assertThat(during.entries())
                .extracting(TraceEntry::label, TraceEntry::duration)
                .containsExactly(tuple("stuck", null));
        assertThat(during.toString()).contains("running");
        assertThat(entries().get(0).duration()).isNotNull();
    }

    @Test
    void callbackThatThrowsIsRecordedToItsEnd() {
        assertThatIllegalStateException()
                .isThrownBy(() -> recorded.run(loop -> {
                    clock.busy(ofMillis(2));
                    throw new IllegalStateException();
                }));

        assertThat(entries()).extracting(TraceEntry::duration).containsExactly(ofMillis(2));
    }

    @Test
    void listenerThatThrowsIsReportedAndStopsNeitherTheCallbackNorTheRecorder() {
        RuntimeException failure = new RuntimeException();
        List<Throwable> uncaught = new ArrayList<>();
        PhaseLoop.builder()
                .onUncaughtException(uncaught::add)
                .listener(new LoopListener() {
                    @Override
                    public void beforeCallback(CallbackRun run) {
                        throw failure;
                    }
                })
                .listener(recorder)
                .run(loop -> label("ran"));

        assertThat(uncaught).containsExactly(failure);
        assertThat(entries()).extracting(TraceEntry::label).containsExactly("ran");
    }

    @Test
    void secondLoopIsRefusedAndLeavesTheTraceAlone() {
        recorded.name("first").run(loop -> label("kept"));

        assertThatIllegalStateException()
                .isThrownBy(() -> recorded.name("second").run(loop -> label("lost")))
                .withMessageContainingAll("\"first\"", "\"second\"", "a recorder of its own");
        assertThat(entries()).extracting(TraceEntry::label).containsExactly("kept");
    }

    @Test
    void badArgumentsAreNamed() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new TraceRecorder(0))
                .withMessageContaining("capacity of 0");
        assertThatNullPointerException().isThrownBy(() -> label(null)).withMessageContaining("label()");
    }

    private List<TraceEntry> entries() {
        return recorder.trace().entries();
    }

    private static Runnable labelWithLine() {
        String caller = new Throwable().getStackTrace()[1].toString();
        return () -> label(caller);
    }
}
