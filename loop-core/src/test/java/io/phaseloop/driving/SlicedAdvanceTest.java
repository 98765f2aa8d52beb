package io.phaseloop.driving;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.Handle;
import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.TimerHandle;
import io.phaseloop.VirtualClock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** How an advance is cut into pieces must not show in what the loop does. */
class SlicedAdvanceTest {
    private static final int PROGRAMS = 1000;
    private static final Duration TOTAL = Duration.ofMillis(400);

    @Test
    void arbitrarySlicesGiveTheTraceOfOneAdvance() {
        int callbacks = 0;
        for (int seed = 0; seed < PROGRAMS; seed++) {
            Random cuts = new Random(~seed);
            List<String> whole = driven(seed, true, driver -> driver.advanceBy(TOTAL));

            assertThat(driven(seed, true, driver -> advanceInSlices(driver, cuts)))
                    .as("seed %d", seed)
                    .isEqualTo(whole);
            callbacks += whole.size();
        }
        assertThat(callbacks).isGreaterThan(20 * PROGRAMS);
    }

    @Test
    void slicesAndSingleIterationsGiveTheTraceOfAPlainRun() {
        for (int seed = 0; seed < PROGRAMS; seed++) {
            Random cuts = new Random(~seed);
            VirtualClock clock = new VirtualClock();
            Program plain = new Program(seed, clock, false);
            PhaseLoop.builder().clock(clock).run(loop -> plain.act(loop, 6));

            List<String> sliced = driven(seed, false, driver -> {
                for (int i = cuts.nextInt(4); i > 0; i--) {
                    driver.runOneIteration();
                }
                advanceInSlices(driver, cuts);
                driver.runUntilIdle();
            });

            assertThat(sliced).as("seed %d", seed).isEqualTo(plain.trace);
        }
    }

    private static List<String> driven(int seed, boolean unrefs, Consumer<LoopDriver> advance) {
        try (LoopDriver driver = PhaseLoop.builder().driver()) {
            Program program = new Program(seed, driver.clock(), unrefs);
            program.act(driver.loop(), 6);
            advance.accept(driver);
            return List.copyOf(program.trace);
        }
    }

    /** Slices of nothing, of odd nanoseconds and of whole milliseconds. */
    private static void advanceInSlices(LoopDriver driver, Random cuts) {
        while (driver.clock().elapsed().compareTo(TOTAL) < 0) {
            Duration left = TOTAL.minus(driver.clock().elapsed());
            Duration slice = cuts.nextBoolean()
                    ? Duration.ofMillis(cuts.nextInt(3) * (long) cuts.nextInt(20))
                    : Duration.ofNanos(cuts.nextInt(3_000_000));
            driver.advanceBy(slice.compareTo(left) < 0 ? slice : left);
        }
    }

    /** Makes itself up as it runs, so that any change of order changes all that follows. */
    private static final class Program {
        private final List<String> trace = new ArrayList<>();
        private final List<Handle> handles = new ArrayList<>();
        private final Random random;
        private final VirtualClock clock;
        private final boolean unrefs;
        private int actionsLeft = 80;

        Program(int seed, VirtualClock clock, boolean unrefs) {
            this.random = new Random(seed);
            this.clock = clock;
            this.unrefs = unrefs;
        }

        void act(PhaseLoop loop, int actions) {
            for (int i = 0; i < actions && actionsLeft > 0; i++) {
                int id = actionsLeft--;
                Runnable callback = () -> {
                    trace.add(id + " " + loop.phase() + " " + clock.nanoTime() + " "
                            + loop.metrics().iterations());
                    act(loop, random.nextInt(4));
                };
                switch (random.nextInt(12)) {
                    case 0 -> loop.nextTick(callback);
                    case 1 -> loop.queueMicrotask(callback);
                    case 2 -> loop.execute(callback);
                    case 3 -> handles.add(loop.setImmediate(callback));
                    case 4 -> loop.queuePendingCallback(callback);
                    case 5 -> loop.queueCloseCallback(callback);
                    case 6 -> clock.busy(Duration.ofNanos(random.nextInt(6) * 700_000L));
                    case 7 -> loop.setTimeout(loop.setInterval(callback, random.nextInt(5))::cancel, 9);
                    case 8 -> touchHandle();
                    default -> handles.add(loop.setTimeout(callback, random.nextInt(12)));
                }
            }
        }

        private void touchHandle() {
            if (handles.isEmpty()) {
                return;
            }
            Handle handle = handles.get(random.nextInt(handles.size()));
            if (random.nextBoolean() && handle instanceof TimerHandle timer) {
                timer.refresh();
            } else if (random.nextBoolean() && unrefs) {
                handle.unref();
            } else {
                handle.cancel();
            }
        }
    }
}
