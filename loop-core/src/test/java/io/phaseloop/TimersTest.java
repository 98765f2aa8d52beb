package io.phaseloop;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.spi.SchedulerPort;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the recorded programs cannot show: real time, fractions of a millisecond, and great numbers. */
class TimersTest {
    private final VirtualClock clock = new VirtualClock();
    private final LoopBuilder virtual = PhaseLoop.builder().clock(clock);
    private final List<String> log = new ArrayList<>();

    private Runnable say(String label) {
        return () -> log.add(label + "@" + TimeUnit.NANOSECONDS.toMicros(clock.nanoTime()));
    }

    @ParameterizedTest(name = "busy: {0}")
    @ValueSource(booleans = {false, true})
    void realTimerNeverFiresBeforeItsDelayHasPassed(boolean busy) {
        int total = 600;
        Random random = new Random(1);
        List<Long> spareNanos = new ArrayList<>();
        PhaseLoop.run(loop -> {
            class Chain implements Runnable {
                private int left = total / 6;

                @Override
                public void run() {
                    if (left-- > 0) {
                        int delay = 1 + random.nextInt(3);
                        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(delay);
                        loop.setTimeout(
                                () -> {
                                    spareNanos.add(System.nanoTime() - deadline);
                                    run();
                                },
                                delay);
                    }
                }
            }
            for (int i = 0; i < 6; i++) {
                new Chain().run();
            }
            loop.setImmediate(new Runnable() {
                @Override
                public void run() {
                    if (busy && spareNanos.size() < total) {
                        loop.setImmediate(this);
                    }
                }
            });
        });
        assertThat(spareNanos).hasSize(total).allMatch(spare -> spare >= 0);
    }

    @ParameterizedTest(name = "with a distant timer: {0}")
    @ValueSource(booleans = {false, true})
    void idleLoopSleepsAndUsesNoCpu(boolean withTimer) {
        try (PhaseLoop idle = PhaseLoop.start()) {
            Thread thread = CompletableFuture.supplyAsync(
                            () -> {
                                if (withTimer) {
                                    idle.setTimeout(() -> {}, 3_600_000);
                                }
                                return Thread.currentThread();
                            },
                            idle::execute)
                    .join();
            long cpuBefore = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
            long iterationsBefore = idle.metrics().iterations();

            PhaseLoop.run(other -> other.setTimeout(() -> {}, 300));

            long cpu = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId()) - cpuBefore;
            assertThat(idle.metrics().iterations() - iterationsBefore).isLessThanOrEqualTo(1);
            assertThat(Duration.ofNanos(cpu)).isLessThan(Duration.ofMillis(30));
        }
    }

    @Test
    void timersOfOneMillisecondFireTogetherOnceAllHaveWaited() {
        virtual.run(loop -> {
            clock.busy(Duration.ofNanos(200_000));
            loop.setTimeout(
                    () -> {
                        say("early").run();
                        loop.setImmediate(say("immediate"));
                    },
                    5);
            clock.busy(Duration.ofNanos(700_000));
            loop.setTimeout(say("late"), 5);
            clock.busy(Duration.ofNanos(600_000));
            loop.setTimeout(say("next millisecond"), 5);
        });
        assertThat(log).containsExactly("early@5900", "late@5900", "immediate@5900", "next millisecond@6500");
    }

    @Test
    void noTimerIsEarlyOrOverAMillisecondLateAmongRandomFractions() {
        Random random = new Random(2);
        List<Long> lateness = new ArrayList<>();
        virtual.run(loop -> {
            for (int i = 0; i < 2000; i++) {
                clock.busy(Duration.ofNanos(random.nextInt(20_000)));
                int delay = 50 + random.nextInt(40);
                long deadline = clock.nanoTime() + TimeUnit.MILLISECONDS.toNanos(delay);
                loop.setTimeout(() -> lateness.add(clock.nanoTime() - deadline), delay);
            }
        });
        assertThat(lateness).hasSize(2000).allMatch(nanos -> nanos >= 0 && nanos < 1_000_000);
    }

    @Test
    void delayBeyondNodesLimitWaitsInFull() {
        virtual.run(loop -> loop.setTimeout(say("month"), Duration.ofDays(30)));
        assertThat(clock.elapsed()).isEqualTo(Duration.ofDays(30));
        assertThat(log).hasSize(1);
    }

    @Test
    void manyDurationsFireInOrderWhileMostAreCancelled() {
        Random random = new Random(3);
        List<Integer> expected = new ArrayList<>();
        List<Integer> fired = new ArrayList<>();
        virtual.run(loop -> {
            List<TimerHandle> doomed = new ArrayList<>();
            for (int i = 0; i < 20_000; i++) {
                int delay = 1 + random.nextInt(10_000);
                TimerHandle timer = loop.setTimeout(() -> fired.add(delay), delay);
                if (random.nextInt(20) == 0) {
                    expected.add(delay);
                } else {
                    doomed.add(timer);
                }
            }
            doomed.forEach(TimerHandle::cancel);
        });
        expected.sort(Comparator.naturalOrder());
        assertThat(fired).isEqualTo(expected);
    }

    @Test
    void backdatedTimersTakeTheirPlacesByStart() {
        virtual.run(loop -> {
            clock.busy(Duration.ofMillis(5));
            loop.setTimeout(say("5"), 10);
            for (int start : new int[] {2, 4, 1, 3}) {
                SchedulerPort.of(loop).startTimer(say("" + start), 10, TimeUnit.MILLISECONDS.toNanos(start));
            }
        });
        assertThat(log).containsExactly("1@11000", "2@12000", "3@13000", "4@14000", "5@15000");
    }

    @Test
    void refreshAfterFiringAndCancellingDoesNothing() {
        virtual.run(loop -> {
            TimerHandle timer = loop.setTimeout(say("once"), 1);
            loop.setTimeout(
                    () -> {
                        timer.cancel();
                        timer.refresh();
                    },
                    2);
        });
        assertThat(log).containsExactly("once@1000");
        assertThat(clock.elapsed()).isEqualTo(Duration.ofMillis(2));
    }
}
