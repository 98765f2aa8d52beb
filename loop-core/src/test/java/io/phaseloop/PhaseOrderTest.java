package io.phaseloop;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PhaseOrderTest {
    private final VirtualClock clock = new VirtualClock();
    private final LoopBuilder virtual = PhaseLoop.builder().clock(clock);
    private final List<String> log = new ArrayList<>();

    static List<Phase> scheduledPhases() {
        return PerPhase.PHASES.toList();
    }

    private Runnable say(String label) {
        return () -> log.add(label + " " + PhaseLoop.current().phase());
    }

    @Test
    void eachCallbackRunsInItsPhaseInNodesOrder() {
        virtual.run(loop -> {
            loop.onceBeforeExit(say("beforeExit"));
            loop.setTimeout(say("timeout"), 0);
            loop.queueCloseCallback(say("close"));
            loop.setImmediate(say("immediate"));
            loop.execute(say("completion"));
            loop.queuePendingCallback(say("pending"));
            loop.queueMicrotask(say("microtask"));
            loop.nextTick(say("tick"));
            say("main").run();
        });
        assertThat(log)
                .containsExactly(
                        "main MAIN",
                        "tick NEXT_TICK",
                        "microtask MICROTASK",
                        "pending PENDING",
                        "completion POLL",
                        "immediate CHECK",
                        "close CLOSE",
                        "timeout TIMERS",
                        "beforeExit MAIN");
    }

    @Test
    void phaseComesBackAfterADrain() {
        virtual.run(loop -> {
            loop.setImmediate(() -> loop.nextTick(say("tick")));
            loop.setImmediate(say("second"));
        });
        assertThat(log).containsExactly("tick NEXT_TICK", "second CHECK");
    }

    @Test
    void beforeExitListenerStaysUntilItIsRemoved() {
        virtual.run(loop -> {
            Registration[] listener = new Registration[1];
            listener[0] = loop.onBeforeExit(() -> {
                log.add("dry at " + clock.elapsed().toMillis());
                loop.setTimeout(() -> {}, 5);
                if (log.size() == 3) {
                    listener[0].close();
                }
            });
        });
        assertThat(log).containsExactly("dry at 0", "dry at 5", "dry at 10");
    }

    @Test
    void immediateHandleReportsItsRefUntilItHasRun() {
        List<Boolean> refs = new ArrayList<>();
        virtual.run(loop -> {
            ImmediateHandle immediate = loop.setImmediate(() -> {});
            refs.add(immediate.hasRef());
            refs.add(immediate.unref().hasRef());
            refs.add(immediate.ref().hasRef());
            loop.setTimeout(() -> refs.add(immediate.ref().hasRef()), 1);
        });
        assertThat(refs).containsExactly(true, false, true, false);
    }

    @Test
    void cancelFromAnotherThreadIsPostedToThePollPhase() {
        virtual.run(loop -> {
            List<Handle> handles = List.of(loop.setImmediate(say("immediate")), loop.setTimeout(say("timeout"), 5));
            CompletableFuture.runAsync(() -> handles.forEach(Handle::cancel)).join();
        });
        assertThat(log).isEmpty();
        assertThat(clock.elapsed()).isEqualTo(Duration.ZERO);
    }

    @ParameterizedTest
    @MethodSource("scheduledPhases")
    void schedulerRunsTasksInItsPhaseFromTheLoopAndFromOutside(Phase phase) {
        try (PhaseLoop loop = PhaseLoop.start()) {
            PhaseScheduler scheduler = loop.schedulers().get(phase);
            assertThat(CompletableFuture.supplyAsync(loop::phase, scheduler).join())
                    .isEqualTo(phase);
            CompletableFuture<Phase> fromLoop = new CompletableFuture<>();
            loop.execute(() -> scheduler.execute(() -> fromLoop.complete(loop.phase())));
            assertThat(fromLoop.join()).isEqualTo(phase);
        }
    }

    @ParameterizedTest
    @MethodSource("scheduledPhases")
    void taskFromTheLoopDoesNotOvertakeAnEarlierOneFromOutside(Phase phase) {
        virtual.run(loop -> {
            PhaseScheduler scheduler = loop.schedulers().get(phase);
            scheduler.execute(say("first"));
            CompletableFuture.runAsync(() -> scheduler.execute(say("outside"))).join();
            scheduler.execute(say("last"));
        });
        assertThat(log).containsExactly("first " + phase, "outside " + phase, "last " + phase);
    }

    @Test
    void backlogFromAnotherThreadDoesNotStarveImmediates() {
        int backlog = 100_000;
        int[] done = new int[1];
        int[] doneAtImmediate = new int[1];
        virtual.run(loop -> {
            CompletableFuture.runAsync(() -> {
                        for (int i = 0; i < backlog; i++) {
                            loop.execute(() -> done[0]++);
                        }
                    })
                    .join();
            loop.setImmediate(() -> doneAtImmediate[0] = done[0]);
        });
        assertThat(doneAtImmediate[0]).isBetween(1, backlog / 10);
        assertThat(done[0]).isEqualTo(backlog);
    }

    @Test
    void endlessImmediateChainLetsARealTimerFire() {
        AtomicBoolean fired = new AtomicBoolean();
        PhaseLoop.run(loop -> {
            loop.setTimeout(() -> fired.set(true), 3);
            loop.setImmediate(new Runnable() {
                @Override
                public void run() {
                    if (!fired.get()) {
                        loop.setImmediate(this);
                    }
                }
            });
        });
        assertThat(fired).isTrue();
    }
}
