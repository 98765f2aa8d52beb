package io.phaseloop.benchmarks;

import static io.phaseloop.benchmarks.Countdown.MILLION;
import static io.phaseloop.benchmarks.Countdown.duration;

import io.phaseloop.PhaseLoop;
import io.phaseloop.VirtualClock;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** A million timers, of {@code size} distinct durations. */
public class Timers extends OnContender {
    private static final int TICKS = 200;

    /** Starts them all, then cancels them in the same order. */
    @Benchmark
    @OperationsPerInvocation(MILLION)
    public void cancel() {
        Contender.runOn(loop, done -> {
            Object[] timers = new Object[MILLION];
            Countdown never = new Countdown(-1, done);
            for (int i = 0; i < MILLION; i++) {
                timers[i] = loop.startTimer(never.task(i), 60_000 + duration(i, size));
            }
            for (Object timer : timers) {
                loop.cancelTimer(timer);
            }
            // After a turn of the loop, in which a peer may sweep up.
            loop.startTimer(done, 0);
        });
    }

    /** Starts them all, blocks the loop until they are due, and lets them fire. The wait does not count. */
    @Benchmark
    @OperationsPerInvocation(MILLION)
    public void fire(Waited waited) {
        Contender.runOn(loop, done -> {
            Countdown countdown = new Countdown(MILLION, done);
            for (int i = 0; i < MILLION; i++) {
                loop.startTimer(countdown.task(i), duration(i, size));
            }
            waited.block(TimeUnit.MILLISECONDS.toNanos(size + 1));
        });
    }

    /**
     * Like {@link #fire}, for durations that would take minutes. Netty's are in microseconds. Ours cannot be, so they are
     * on a virtual clock that pays for a reading of the real one each time it is read.
     */
    @Benchmark
    @OperationsPerInvocation(MILLION)
    public void fireCompressed(Waited waited) {
        if (loop instanceof Contender.Netty netty) {
            Contender.runOn(loop, done -> {
                Countdown countdown = new Countdown(MILLION, done);
                for (int i = 0; i < MILLION; i++) {
                    var unused = netty.loop.schedule(countdown.task(i), duration(i, size), TimeUnit.MICROSECONDS);
                }
                waited.block(TimeUnit.MICROSECONDS.toNanos(size));
            });
            return;
        }
        waited.operations += MILLION;
        PhaseLoop.builder()
                .clock(new VirtualClock(reading -> System.nanoTime() == 0 ? 1 : 0))
                .run(virtual -> {
                    Countdown countdown = new Countdown(MILLION, () -> {});
                    for (int i = 0; i < MILLION; i++) {
                        virtual.setTimeout(countdown.task(i), duration(i, size));
                    }
                });
    }

    /** The period of a chain of 1 ms timeouts. With size 1, an endless chain of immediates keeps the loop busy. */
    @Benchmark
    @OperationsPerInvocation(TICKS)
    public void timeoutChain() {
        int[] left = {TICKS};
        Contender.runOn(loop, done -> {
            new Runnable() {
                @Override
                public void run() {
                    if (left[0]-- > 0) {
                        loop.startTimer(this, 1);
                    } else {
                        done.run();
                    }
                }
            }.run();
            new Runnable() {
                @Override
                public void run() {
                    if (size == 1 && left[0] >= 0) {
                        loop.deferToNextTurn(this);
                    }
                }
            }.run();
        });
    }

    /** Time spent waiting for timers to fall due, which {@link Jmh} takes off the score. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Waited {
        public long waitedNanos;
        public long operations;

        void block(long nanos) {
            long start = System.nanoTime();
            for (long left = nanos; left > 0; left = nanos - (System.nanoTime() - start)) {
                LockSupport.parkNanos(left);
            }
            waitedNanos += System.nanoTime() - start;
            operations += MILLION;
        }
    }
}
