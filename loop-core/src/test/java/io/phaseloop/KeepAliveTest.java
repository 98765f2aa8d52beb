package io.phaseloop;

import static io.phaseloop.support.Waits.onLoop;
import static io.phaseloop.support.Waits.onOtherThread;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.support.LoopRun;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class KeepAliveTest {
    @Test
    void runLoopSleepsUntilItsKeepAliveIsClosedFromAnotherThread() {
        List<String> log = new ArrayList<>();
        LoopRun<KeepAlive> run = LoopRun.begin(PhaseLoop.builder(), loop -> {
            loop.onBeforeExit(() -> log.add("beforeExit"));
            return loop.keepAlive();
        });
        run.awaitSleep();
        run.loop().execute(() -> log.add("task"));
        run.made().close();

        assertThat(run.awaitOutcome()).isNull();
        assertThat(log).containsExactly("task", "beforeExit");
        assertThatThrownBy(run.loop()::keepAlive).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void closingOneTwiceDoesNotReleaseAnother() {
        LoopRun<KeepAlive> run = LoopRun.begin(PhaseLoop.builder(), PhaseLoop::keepAlive);
        try (KeepAlive other = run.loop().keepAlive("other")) {
            run.made().close();
            run.made().close();

            assertThat(onLoop(run.loop(), () -> run.loop().activeResources() + " " + other.hasRef()))
                    .isEqualTo("[other] true");
        }
        assertThat(run.awaitOutcome()).isNull();
    }

    @Test
    void unrefLetsTheLoopEndAndRefCannotReviveAClosedOne() {
        PhaseLoop.run(loop -> {
            KeepAlive open = loop.keepAlive("open").unref();
            KeepAlive closed = loop.keepAlive("closed");
            closed.close();
            closed.ref();
            assertThat(loop.activeResources()).isEmpty();

            assertThat(open.ref().hasRef()).isTrue();
            assertThat(loop.activeResources()).hasToString("[open]");
            open.unref();
        });
    }

    @Test
    void keepAliveClosedOnTheLoopBeforeItHasArrivedHoldsNothing() {
        PhaseLoop.run(loop -> {
            AtomicReference<KeepAlive> hold = new AtomicReference<>();
            onOtherThread(() -> hold.set(loop.keepAlive()));
            hold.get().close();
            loop.setImmediate(() -> assertThat(loop.activeResources()).isEmpty());
        });
    }
}
