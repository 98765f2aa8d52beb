package io.phaseloop;

import static io.phaseloop.support.Waits.failureOf;
import static io.phaseloop.support.Waits.onLoop;
import static io.phaseloop.support.Waits.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.internal.thread.Mode;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.support.Gate;
import io.phaseloop.support.LoopRun;
import io.phaseloop.support.Warnings;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The grace period, and interrupts. */
class ForcedEndTest {
    private final LoopBuilder impatient = PhaseLoop.builder().closeGracePeriod(Duration.ofMillis(50));
    private final AtomicBoolean ran = new AtomicBoolean();

    @AutoClose
    private final Warnings warnings = new Warnings();

    @Test
    void defaultGracePeriodIsFiveSeconds() {
        assertThat(PhaseLoop.builder().options(Mode.RUN, LoopClock.system()).closeGracePeriod())
                .hasSeconds(5);
    }

    @Test
    void gracePeriodEndsAnEndlessNextTickChain() {
        PhaseLoop loop = impatient.start();
        loop.execute(() -> tickForEver(loop));
        loop.close();

        assertThat(failureOf(loop.terminated()))
                .isInstanceOf(LoopClosedException.class)
                .hasMessageContaining("did not finish closing within 50 ms");
        until("the thread ends", () -> !loop.realm.thread.thread().isAlive());
    }

    @Test
    void gracePeriodAlsoHoldsWhenNobodyWaits() {
        assertThatThrownBy(() -> impatient.run(loop -> {
                    loop.shutdown();
                    tickForEver(loop);
                }))
                .isInstanceOf(LoopClosedException.class)
                .hasMessageContaining("did not finish closing");
    }

    @Test
    void gracePeriodEndsTheWaitForWorkThatNeverReportsBack() {
        PhaseLoop loop = impatient.start();
        onLoop(loop, () -> LoopPort.of(loop).beginWork("lost work"));
        loop.close();

        assertThat(failureOf(loop.terminated())).isInstanceOf(LoopClosedException.class);
        assertThat(theWarningAbout(loop)).contains("abandons 1 piece(s)");
    }

    @Test
    void closeReturnsFromABlockedLoopFailsItsWaitersAndSaysWhy() {
        PhaseLoop loop = impatient.start();
        try (Gate gate = Gate.hold(loop)) {
            CompletableFuture<Boolean> waiter = loop.submit(() -> Promise.resolve(ran.getAndSet(true)));
            loop.close();

            assertThat(failureOf(waiter)).isInstanceOf(LoopClosedException.class);
            assertThat(failureOf(loop.terminated())).isInstanceOf(LoopClosedException.class);
            assertThat(theWarningAbout(loop)).contains("poll task(s)", "POLL phase", Gate.class.getName());
            assertThat(loop.realm.thread.thread().isInterrupted()).isFalse();
            gate.open(() -> loop.nextTick(() -> ran.set(true)));
        }
        until("the thread ends", () -> !loop.realm.thread.thread().isAlive());
        assertThat(ran).isFalse();
    }

    @Test
    void interruptAbortsASleepingRunLoop() {
        LoopRun<KeepAlive> run = LoopRun.begin(PhaseLoop.builder(), PhaseLoop::keepAlive);
        CompletableFuture<Object> waiter =
                run.loop().submit(() -> Promise.withResolvers().promise());
        run.awaitSleep();
        run.thread().interrupt();

        assertThat(run.awaitOutcome())
                .isInstanceOf(LoopClosedException.class)
                .hasCauseInstanceOf(InterruptedException.class);
        assertThat(failureOf(waiter)).isInstanceOf(LoopClosedException.class).hasCause(run.awaitOutcome());
    }

    @Test
    void interruptAbortsARunLoopBeforeItsNextCallbackAndStaysSet() {
        assertThatThrownBy(() -> PhaseLoop.run(loop -> {
                    loop.nextTick(() -> ran.set(true));
                    Thread.currentThread().interrupt();
                }))
                .hasMessageContaining("its thread was interrupted");

        assertThat(Thread.interrupted()).isTrue();
        assertThat(ran).isFalse();
    }

    @Test
    void startedLoopClearsAnInterruptFlagThatACallbackLeftAndStillSleeps() {
        try (PhaseLoop loop = PhaseLoop.start()) {
            loop.execute(() -> Thread.currentThread().interrupt());

            assertThat(onLoop(loop, () -> Thread.currentThread().isInterrupted()))
                    .isFalse();
            until("the loop sleeps", () -> loop.realm.thread.thread().getState() == Thread.State.WAITING);
        }
    }

    private String theWarningAbout(PhaseLoop loop) {
        until("it is logged", () -> warnings.about(loop).stream().anyMatch(ForcedEndTest::tellsOfAbort));
        return warnings.about(loop).stream()
                .filter(ForcedEndTest::tellsOfAbort)
                .findFirst()
                .orElseThrow();
    }

    private static boolean tellsOfAbort(String warning) {
        return warning.contains("is aborted");
    }

    private static void tickForEver(PhaseLoop loop) {
        loop.nextTick(() -> tickForEver(loop));
    }
}
