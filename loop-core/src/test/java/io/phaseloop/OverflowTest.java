package io.phaseloop;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.spi.Admission;
import io.phaseloop.spi.Task;
import io.phaseloop.spi.Worker;
import io.phaseloop.support.Waits;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Stacks and delays that go beyond their range. */
class OverflowTest {
    private static final int STACK_BYTES = 200 << 10;

    private int accepted;
    private int runs;

    enum Call {
        NEXT_TICK,
        IMMEDIATE,
        TIMEOUT,
        TIMEOUT_OF_NEW_DURATION,
        DELAYED_TASK,
        PROMISE
    }

    /** The deepest frames of such a recursion are the loop's own, so that is where the error strikes. */
    @ParameterizedTest
    @EnumSource
    void runawayRecursionThatSchedulesAtEachLevelLeavesTheLoopWhole(Call call) {
        List<Throwable> uncaught = new ArrayList<>();
        LoopBuilder options = PhaseLoop.builder().clock(new VirtualClock()).onUncaughtException(uncaught::add);
        Executor smallStack = task -> new Thread(null, task, "small stack", STACK_BYTES).start();
        int rounds = 40;

        Waits.await(CompletableFuture.runAsync(
                () -> options.run(loop -> {
                    Runnable schedule = scheduling(call, loop);
                    // A class that is first loaded with no stack left stays broken.
                    schedule.run();
                    for (int padding = 0; padding < rounds; padding++) {
                        int frames = padding;
                        loop.setImmediate(() -> pad(frames, schedule));
                    }
                }),
                smallStack));

        assertThat(uncaught).hasSize(rounds).hasOnlyElementsOfType(StackOverflowError.class);
        assertThat(runs).as("the call that failed may or may not count").isBetween(accepted, accepted + rounds + 1);
    }

    private Runnable scheduling(Call call, PhaseLoop loop) {
        Runnable count = () -> runs++;
        Worker worker = new Worker(loop.schedulers().check(), Admission.LIMITED);
        return switch (call) {
            case NEXT_TICK -> () -> loop.nextTick(count);
            case IMMEDIATE -> () -> loop.setImmediate(count);
            case TIMEOUT -> () -> loop.setTimeout(count, 5);
            case TIMEOUT_OF_NEW_DURATION -> () -> loop.setTimeout(count, 1_000_000 - accepted);
            case DELAYED_TASK -> () -> worker.newChild().schedule(new Task(count), 1);
            case PROMISE -> () -> Promise.resolve().thenRun(count::run);
        };
    }

    /** Shifts the place at which the stack runs out. */
    private void pad(int frames, Runnable schedule) {
        if (frames > 0) {
            pad(frames - 1, schedule);
        } else {
            recurse(schedule);
        }
    }

    @SuppressWarnings("InfiniteRecursion")
    private void recurse(Runnable schedule) {
        schedule.run();
        accepted++;
        recurse(schedule);
    }

    @Test
    void onTheRealClockTheLongestDelaysWaitAndNegativeOnesDoNot() {
        List<String> log = new ArrayList<>();
        PhaseLoop.builder().closeGracePeriod(Duration.ofSeconds(Long.MAX_VALUE)).run(loop -> {
            loop.setTimeout(() -> log.add("longest timeout"), Long.MAX_VALUE);
            loop.setInterval(() -> log.add("longest interval"), Long.MAX_VALUE);
            loop.setTimeout(() -> log.add("longest duration"), Duration.ofSeconds(Long.MAX_VALUE));
            loop.setTimeout(() -> log.add("negative"), Long.MIN_VALUE);
            loop.setTimeout(() -> log.add("negative duration"), Duration.ofSeconds(Long.MIN_VALUE));
            loop.setTimeout(loop::close, 5);
        });

        assertThat(log).containsExactly("negative", "negative duration");
    }
}
