package io.phaseloop;

import static io.phaseloop.support.Waits.failureOf;
import static io.phaseloop.support.Waits.onLoop;
import static io.phaseloop.support.Waits.onOtherThread;
import static io.phaseloop.support.Waits.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.phaseloop.internal.Failures;
import io.phaseloop.internal.TaskRing;
import io.phaseloop.spi.CloseNotice;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.spi.TestPort;
import io.phaseloop.support.EachScheduler;
import io.phaseloop.support.Waits;
import io.phaseloop.support.Warnings;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;

class ErrorPolicyTest {
    private final RuntimeException boom = new IllegalStateException("boom");
    private final RuntimeException second = new IllegalArgumentException("second");

    /** Failures as their handlers hear them, among the callbacks that ran. */
    private final List<Object> log = new CopyOnWriteArrayList<>();

    private final LoopBuilder handled = PhaseLoop.builder().onUncaughtException(log::add);

    @EachScheduler
    void uncaughtExceptionAbortsRunBeforeAnyOtherCallback(Phase phase) {
        assertThatThrownBy(() -> PhaseLoop.run(loop -> {
                    loop.schedulers().get(phase).execute(() -> {
                        loop.nextTick(() -> log.add("tick"));
                        raise(boom);
                    });
                    loop.schedulers().get(phase).execute(() -> log.add("next"));
                    loop.onBeforeExit(() -> log.add("beforeExit"));
                }))
                .isSameAs(boom);
        assertThat(log).isEmpty();
    }

    @Test
    void runThrowsACheckedExceptionAsItIs() {
        IOException checked = new IOException();

        assertThatThrownBy(() -> PhaseLoop.run(loop -> raise(checked))).isSameAs(checked);
    }

    @Test
    void unhandledRejectionAbortsRun() {
        assertThatThrownBy(() -> PhaseLoop.run(loop -> {
                    loop.setImmediate(() -> log.add("immediate"));
                    Promise.reject(boom);
                }))
                .isSameAs(boom);
        assertThat(log).isEmpty();
    }

    @Test
    void startedLoopTellsItsThreadsHandlerAndCarriesOn() {
        try (PhaseLoop loop = startReporting(PhaseLoop.builder())) {
            loop.execute(() -> raise(boom));
            loop.execute(() -> Promise.reject(second));
            loop.execute(() -> log.add("next"));
        }
        assertThat(log).containsExactly(boom, second, "next");
    }

    @Test
    void handlerOnTheBuilderReplacesBothDefaults() {
        handled.run(loop -> {
            loop.setImmediate(() -> log.add("run goes on"));
            raise(boom);
        });
        try (PhaseLoop loop = startReporting(handled)) {
            loop.execute(() -> Promise.reject(second));
        }
        assertThat(log).containsExactly(boom, "run goes on", second);
    }

    @Test
    void throwingHandlerAbortsRunWithBothFailures() {
        LoopBuilder options = PhaseLoop.builder().onUncaughtException(failure -> raise(second));

        assertThatThrownBy(() -> options.run(loop -> raise(boom))).isSameAs(second);
        assertThat(second.getSuppressed()).containsExactly(boom);
    }

    @Test
    void throwingRejectionHandlerDoesNotHideTheReason() {
        handled.onUnhandledRejection((reason, promise) -> raise(second)).run(loop -> Promise.reject(boom));

        assertThat(log).containsExactly(second);
        assertThat(second.getSuppressed()).containsExactly(boom);
    }

    @Test
    void startedLoopOutlivesAHandlerThatRethrows() {
        try (PhaseLoop loop = startReporting(PhaseLoop.builder().onUncaughtException(ErrorPolicyTest::raise))) {
            loop.execute(() -> raise(boom));
            loop.execute(() -> log.add("next"));
        }
        assertThat(log).containsExactly(boom, "next");
        assertThat(boom).hasNoSuppressedExceptions();
    }

    @Test
    void failureOfTheThreadsHandlerIsLogged() {
        try (Warnings warnings = new Warnings();
                PhaseLoop loop = PhaseLoop.start()) {
            loop.realm.thread.thread().setUncaughtExceptionHandler((thread, failure) -> raise(second));
            loop.execute(() -> raise(boom));

            assertThat(onLoop(loop, () -> "alive")).isEqualTo("alive");
            assertThat(warnings.records(loop)).extracting(LogRecord::getThrown).containsExactly(second);
            assertThat(second.getSuppressed()).containsExactly(boom);
        }
    }

    @Test
    void throwingListenerIsReportedAndLosesNoCallback() {
        LoopListener broken = new LoopListener() {
            @Override
            public void onSchedule(Origin origin) {
                raise(boom);
            }

            @Override
            public void beforeCallback(CallbackRun run) {
                raise(boom);
            }

            @Override
            public void afterCallback(CallbackRun run, long endNanos) {
                raise(boom);
            }

            @Override
            public void beforePoll(boolean idle) {
                raise(second);
            }
        };
        try (PhaseLoop loop = handled.listener(broken).start()) {
            loop.execute(() -> log.add("ran"));
        }
        assertThat(log).contains(second);
        assertThat(log).filteredOn(entry -> !second.equals(entry)).containsExactly(boom, boom, "ran", boom);
    }

    @Test
    void throwingCloseNoticeIsReportedAndTheOthersStillHear() {
        try (PhaseLoop loop = handled.start()) {
            for (RuntimeException failure : List.of(boom, second)) {
                LoopPort.of(loop).retainUntilClose(new CloseNotice() {
                    @Override
                    public void closing() {
                        raise(failure);
                    }

                    @Override
                    public void ended(LoopClosedException why) {
                        raise(failure);
                    }
                });
            }
        }
        assertThat(log).containsExactly(boom, second, boom, second);
    }

    @Test
    void failureOnItsWayToTheLoopIsReportedEvenIfTheLoopIsAborted() {
        assertThatThrownBy(() -> handled.run(loop -> {
                    onOtherThread(() -> LoopPort.of(loop).reportUncaught(second));
                    TestPort.of(loop).abort(boom);
                }))
                .isSameAs(boom);
        assertThat(log).containsExactly(second);
    }

    @Test
    void failureReportedAfterTheEndIsNotSwallowed() {
        PhaseLoop loop = handled.start();
        loop.close();
        LoopPort.of(loop).reportUncaught(boom);

        assertThat(log).containsExactly(boom);
    }

    @EachScheduler
    void stackOverflowIsAnOrdinaryFailure(Phase phase) {
        handled.run(loop -> {
            loop.schedulers().get(phase).execute(() -> recurse(() -> {}));
            loop.schedulers().get(phase).execute(() -> log.add("next"));
        });

        assertThat(log).hasSize(2).endsWith("next").first().isInstanceOf(StackOverflowError.class);
    }

    @Test
    void outOfMemoryInAUsersCodeFailsOnlyThatWorkOfAStartedLoop() {
        try (PhaseLoop loop = PhaseLoop.builder().onUncaughtException(log::add).start()) {
            // More than the JVM has stack traces for.
            for (int i = 0; i < 8; i++) {
                assertThat(failureOf(loop.submit(
                                () -> Promise.resolve(Integer.MAX_VALUE).then(long[]::new))))
                        .isInstanceOf(OutOfMemoryError.class);
            }
            loop.execute(() -> log.add(new long[Integer.MAX_VALUE].length));

            assertThat(Waits.await(loop.call(() -> "served"))).isEqualTo("served");
            assertThat(log).singleElement().isInstanceOf(OutOfMemoryError.class);
            assertThat(loop.metrics().uncaughtErrors()).isOne();
        }
    }

    @Test
    void outOfMemoryInTheLoopsOwnCodePassesTheHandlerEndsAStartedLoopAndTellsItsWaiters() {
        OutOfMemoryError fatal = new OutOfMemoryError("planted");
        fatal.setStackTrace(new StackTraceElement[] {new StackTraceElement(TaskRing.class.getName(), "add", null, 0)});
        PhaseLoop loop = startReporting(PhaseLoop.builder().onUncaughtException(failure -> log.add("handled")));
        CompletableFuture<Void> waiter = loop.submit(() -> loop.sleep(60_000));
        loop.execute(() -> raise(fatal));

        assertThat(failureOf(waiter)).isInstanceOf(LoopClosedException.class).hasCause(fatal);
        assertThat(failureOf(loop.terminated())).isSameAs(fatal);
        assertThat(catchThrowable(() -> loop.execute(() -> {}))).hasCause(fatal);
        until("the thread ends", () -> !loop.realm.thread.thread().isAlive());
        assertThat(log).containsExactly(fatal);
    }

    private PhaseLoop startReporting(LoopBuilder options) {
        PhaseLoop loop = options.start();
        loop.realm.thread.thread().setUncaughtExceptionHandler((thread, failure) -> log.add(failure));
        return loop;
    }

    @SuppressWarnings("InfiniteRecursion")
    private static void recurse(Runnable atEachLevel) {
        atEachLevel.run();
        recurse(atEachLevel);
    }

    private static void raise(Throwable failure) {
        throw Failures.rethrow(failure);
    }
}
