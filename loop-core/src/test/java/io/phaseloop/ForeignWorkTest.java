package io.phaseloop;

import static io.phaseloop.support.Waits.await;
import static io.phaseloop.support.Waits.onLoop;
import static io.phaseloop.support.Waits.onOtherThread;
import static io.phaseloop.support.Waits.until;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.spi.Admission;
import io.phaseloop.spi.SchedulerPort;
import io.phaseloop.support.EachScheduler;
import io.phaseloop.support.Gate;
import io.phaseloop.support.Warnings;
import java.io.IOException;
import java.nio.channels.Pipe;
import java.nio.channels.SelectionKey;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** How work from other threads gets in, and when it is refused. */
class ForeignWorkTest {
    private final List<String> log = new ArrayList<>();
    private final AtomicInteger runs = new AtomicInteger();

    @Test
    void eachForeignTaskIsAPollCallbackWithADrainOfItsOwn() {
        PhaseLoop.run(loop -> onOtherThread(() -> {
            loop.schedulers().check().execute(() -> log.add("check"));
            loop.schedulers().microtask().execute(() -> log.add("microtask"));
            loop.schedulers().nextTick().execute(() -> log.add("nextTick"));
            loop.execute(() -> log.add("poll"));
        }));

        assertThat(log).containsExactly("microtask", "nextTick", "poll", "check");
    }

    @EachScheduler
    void taskFromTheLoopDoesNotOvertakeAnEarlierForeignOne(Phase phase) {
        PhaseLoop.run(loop -> {
            PhaseScheduler scheduler = loop.schedulers().get(phase);
            scheduler.execute(() -> log.add("first " + loop.phase()));
            onOtherThread(() -> scheduler.execute(() -> log.add("second " + loop.phase())));
            scheduler.execute(() -> log.add("third " + loop.phase()));
        });

        assertThat(log).containsExactly("first " + phase, "second " + phase, "third " + phase);
    }

    @Test
    void floodOfForeignTasksStarvesNeitherImmediatesNorTimers() {
        int flood = 10_000;
        List<Integer> runsSeen = new ArrayList<>();
        VirtualClock clock = new VirtualClock();
        PhaseLoop.builder().clock(clock).run(loop -> {
            onOtherThread(() -> repeat(flood, () -> loop.execute(runs::incrementAndGet)));
            loop.setTimeout(() -> runsSeen.add(runs.get()), 1);
            loop.setImmediate(() -> {
                runsSeen.add(runs.get());
                clock.busy(Duration.ofMillis(1));
            });
        });

        assertThat(runsSeen).hasSize(2).allMatch(seen -> seen < flood);
        assertThat(runs).hasValue(flood);
    }

    @Test
    void cancelFromAnotherThreadIsPostedToTheLoop() {
        PhaseLoop.builder().clock(new VirtualClock()).run(loop -> {
            TimerHandle timer = loop.setTimeout(() -> log.add("timer"), 10);
            ImmediateHandle immediate = loop.setImmediate(() -> log.add("immediate"));
            onOtherThread(timer::cancel);
            onOtherThread(immediate::cancel);
            assertThat(loop.activeResources()).hasSize(2);
        });

        assertThat(log).isEmpty();
    }

    @Test
    void loopParksWithoutAChannelSelectsWithOneAndWakesFromBoth() throws IOException {
        Pipe pipe = Pipe.open();
        try (PhaseLoop loop = PhaseLoop.start()) {
            assertThat(loop.realm.thread.thread().isDaemon()).isFalse();
            awaitSleepIn(loop, "LockSupport");
            ChannelWatch watch = onLoop(loop, () -> loop.watch(pipe.source(), SelectionKey.OP_READ, ops -> {}));
            awaitSleepIn(loop, "Selector");
            watch.cancel();
            assertThat(onLoop(loop, loop::activeResources)).isEmpty();
        } finally {
            pipe.source().close();
            pipe.sink().close();
        }
    }

    @EachScheduler
    void fullInboxRefusesAtOnceLosesNothingAndRecovers(Phase phase) {
        try (PhaseLoop loop = PhaseLoop.builder().inboxLimit(3).start();
                Gate gate = Gate.hold(loop)) {
            PhaseScheduler scheduler = loop.schedulers().get(phase);
            repeat(3, () -> scheduler.execute(runs::incrementAndGet));

            assertThatThrownBy(() -> scheduler.execute(runs::incrementAndGet))
                    .isInstanceOf(RejectedExecutionException.class)
                    .hasMessageContainingAll("The inbox of " + loop + " is full", "3 tasks", "inboxLimit()");
            assertThatThrownBy(() -> onLoop(loop, runs::incrementAndGet)).hasMessageContaining("is full");
            gate.open();
            until("the inbox is empty", () -> loop.metrics().inboxDepth() == 0);
            scheduler.execute(runs::incrementAndGet);
        }
        assertThat(runs).hasValue(4);
    }

    @Test
    void whatCannotBeRefusedPassesAFullInboxAndTheWatchdogWarnsOnce() {
        LoopBuilder options = PhaseLoop.builder().inboxLimit(1).stallThreshold(Duration.ofMillis(200));
        try (Warnings warnings = new Warnings();
                PhaseLoop loop = options.start();
                Gate gate = Gate.hold(loop)) {
            SchedulerPort port = SchedulerPort.of(loop);
            CompletableFuture<Void> last = new CompletableFuture<>();
            loop.execute(runs::incrementAndGet);
            port.deliver(runs::incrementAndGet);
            port.runOrDeliver(runs::incrementAndGet);
            port.newLane(Phase.MICROTASK).offer(runs::incrementAndGet, Admission.UNLIMITED);
            loop.keepAlive().close();

            // The stall is reported only after several looks, any of which could have repeated the other warning.
            until("the stall is logged", () -> warnings.about(loop).size() > 1);
            assertThat(warnings.about(loop))
                    .filteredOn(warning -> warning.contains("has reached its limit"))
                    .hasSize(1);
            gate.open(() -> loop.execute(() -> last.complete(null)));
            await(last);
            assertThat(runs).hasValue(4);
        }
    }

    private static void awaitSleepIn(PhaseLoop loop, String className) {
        until(
                "the loop sleeps in " + className,
                () -> Arrays.stream(loop.realm.thread.thread().getStackTrace())
                        .anyMatch(frame -> frame.getClassName().contains(className)));
    }

    private static void repeat(int times, Runnable action) {
        for (int i = 0; i < times; i++) {
            action.run();
        }
    }
}
