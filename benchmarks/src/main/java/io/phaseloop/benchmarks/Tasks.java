package io.phaseloop.benchmarks;

import static io.phaseloop.benchmarks.Countdown.MILLION;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Queuing and running one callback. */
public class Tasks extends OnContender {
    private static final int ROUND_TRIPS = 10_000;

    /** Each callback queues the next. */
    @Benchmark
    @OperationsPerInvocation(MILLION)
    public void chain() {
        Contender.runOn(loop, done -> new Chain(loop, done).step(0));
    }

    /** Rounds of {@code size} callbacks, each queued by the last callback of the round before. */
    @Benchmark
    @OperationsPerInvocation(MILLION)
    public void defer() {
        Contender.runOn(loop, done -> new Rounds(loop::defer, size, done).reachedZero());
    }

    /** A chain that lets the loop turn, with a timer pending so that each turn reads the clock. */
    @Benchmark
    @OperationsPerInvocation(MILLION)
    public void immediate() {
        Contender.runOn(loop, done -> {
            Object timer = loop.startTimer(() -> {}, 3_600_000);
            Runnable finish = () -> {
                loop.cancelTimer(timer);
                done.run();
            };
            new Rounds(loop::deferToNextTurn, 1, finish).reachedZero();
        });
    }

    /** From this thread, in bursts of {@code size} that it waits for. */
    @Benchmark
    @OperationsPerInvocation(MILLION)
    public void submit() {
        for (int left = MILLION; left > 0; left -= size) {
            CompletableFuture<Boolean> done = new CompletableFuture<>();
            Countdown countdown = new Countdown(size, () -> done.complete(true));
            for (int i = 0; i < size; i++) {
                loop.execute(countdown.task(i));
            }
            done.join();
        }
    }

    /** One round trip between two loops of the same kind. */
    @Benchmark
    @OperationsPerInvocation(ROUND_TRIPS)
    public void pingPong(OnContender other) {
        Contender.runOn(
                loop,
                done -> new Runnable() {
                    @SuppressWarnings("UnnecessaryLambda") // One object for every trip.
                    private final Runnable pong = () -> loop.execute(this);

                    private int left = ROUND_TRIPS;

                    @Override
                    public void run() {
                        if (left-- > 0) {
                            other.loop.execute(pong);
                        } else {
                            done.run();
                        }
                    }
                }.run());
    }

    private static final class Chain {
        private final Runnable[] tasks = {() -> step(1), () -> step(2), () -> step(3), () -> step(0)};
        private final Contender loop;
        private final Runnable done;
        private int left = MILLION;

        Chain(Contender loop, Runnable done) {
            this.loop = loop;
            this.done = done;
        }

        void step(int next) {
            if (left-- > 0) {
                loop.defer(tasks[next]);
            } else {
                done.run();
            }
        }
    }

    private static final class Rounds extends Countdown {
        private final Consumer<Runnable> queue;
        private final int size;
        private int left = MILLION;

        Rounds(Consumer<Runnable> queue, int size, Runnable done) {
            super(0, done);
            this.queue = queue;
            this.size = size;
        }

        @Override
        void reachedZero() {
            if (left == 0) {
                super.reachedZero();
                return;
            }
            restart(size);
            for (int i = 0; i < size; i++) {
                queue.accept(task(--left));
            }
        }
    }
}
