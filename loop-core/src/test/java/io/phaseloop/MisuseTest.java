package io.phaseloop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiConsumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class MisuseTest {
    record Call(String name, BiConsumer<PhaseLoop, Runnable> action) {}

    static List<Call> nodeCalls() {
        return List.of(
                new Call("nextTick", PhaseLoop::nextTick),
                new Call("queueMicrotask", PhaseLoop::queueMicrotask),
                new Call("setTimeout", (loop, task) -> loop.setTimeout(task, 1)),
                new Call("setInterval", (loop, task) -> loop.setInterval(task, Duration.ofMillis(1))),
                new Call("setImmediate", PhaseLoop::setImmediate),
                new Call("queuePendingCallback", PhaseLoop::queuePendingCallback),
                new Call("queueCloseCallback", PhaseLoop::queueCloseCallback),
                new Call("onBeforeExit", PhaseLoop::onBeforeExit));
    }

    @ParameterizedTest
    @MethodSource("nodeCalls")
    void nullCallbackFailsAtOnceAndLeavesTheLoopIntact(Call call) {
        AtomicBoolean ran = new AtomicBoolean();
        PhaseLoop.run(loop -> {
            assertThatNullPointerException()
                    .isThrownBy(() -> call.action.accept(loop, null))
                    .withMessageMatching(call.name + "\\(\\) was given a null (callback|listener)\\..*");
            loop.setImmediate(() -> ran.set(true));
        });
        assertThat(ran).isTrue();
    }

    @ParameterizedTest
    @MethodSource("nodeCalls")
    void wrongThreadIsToldBothThreadsAndWhatToCall(Call call) {
        try (PhaseLoop loop = PhaseLoop.builder().name("orders").start()) {
            assertThatIllegalStateException()
                    .isThrownBy(() -> call.action.accept(loop, () -> {}))
                    .withMessageContainingAll(call.name, Thread.currentThread().getName(), "\"orders\"", "execute()");
            assertThat(loop.submit(() -> Promise.resolve(loop.activeResources()))
                            .join())
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @MethodSource("nodeCalls")
    void useAfterTheEndSaysSo(Call call) {
        PhaseLoop ended = endedLoop();
        assertThatThrownBy(() -> call.action.accept(ended, () -> {}))
                .isInstanceOf(LoopClosedException.class)
                .hasMessageContainingAll(call.name, "ended", "keepAlive()");
    }

    @Test
    void submissionAfterTheEndIsRefused() {
        PhaseLoop ended = endedLoop();
        for (PhaseScheduler scheduler : ended.schedulers().toList()) {
            assertThatThrownBy(() -> scheduler.execute(() -> {}))
                    .isInstanceOf(RejectedExecutionException.class)
                    .hasMessageContaining("has ended");
        }
    }

    @Test
    void handlesRefuseOtherThreads() {
        PhaseLoop.run(loop -> {
            TimerHandle timer = loop.setTimeout(() -> {}, 1);
            ImmediateHandle immediate = loop.setImmediate(() -> {});
            for (Runnable call : Set.<Runnable>of(timer::unref, timer::refresh, timer::hasRef, immediate::unref)) {
                assertThat(CompletableFuture.supplyAsync(() -> catchThrowable(call::run))
                                .join())
                        .isInstanceOf(IllegalStateException.class);
            }
            assertThat(timer.hasRef() && immediate.hasRef()).isTrue();
        });
    }

    @Test
    void nestedRunFailsAndLeavesTheOuterLoopIntact() {
        AtomicBoolean ran = new AtomicBoolean();
        PhaseLoop.run(loop -> {
            assertThatIllegalStateException()
                    .isThrownBy(() -> PhaseLoop.run(inner -> {}))
                    .withMessageContainingAll("run()", "inside a callback", "PhaseLoop.start()");
            loop.setImmediate(() -> ran.set(PhaseLoop.current() == loop));
        });
        assertThat(ran).isTrue();
    }

    @Test
    void threadHasNoLoopOnceRunHasReturned() {
        endedLoop();
        assertThatIllegalStateException().isThrownBy(PhaseLoop::current).withMessageContaining("not running one");
    }

    @Test
    void badOptionsFailAtTheCallThatSetsThem() {
        LoopBuilder builder = PhaseLoop.builder();
        assertThatIllegalArgumentException().isThrownBy(() -> builder.inboxLimit(0));
        assertThatIllegalArgumentException().isThrownBy(() -> builder.closeGracePeriod(Duration.ofMillis(-1)));
        assertThatIllegalArgumentException().isThrownBy(() -> PerPhase.PHASES.get(Phase.CLOSE));
        assertThatIllegalStateException()
                .isThrownBy(() -> builder.clock(new VirtualClock()).start())
                .withMessageContaining("driver()");
    }

    private static PhaseLoop endedLoop() {
        PhaseLoop[] loop = new PhaseLoop[1];
        PhaseLoop.run(running -> loop[0] = running);
        return loop[0];
    }
}
