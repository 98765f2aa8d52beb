package io.phaseloop.benchmarks;

import io.activej.eventloop.Eventloop;
import io.activej.eventloop.schedule.ScheduledRunnable;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.phaseloop.PhaseLoop;
import io.phaseloop.TimerHandle;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A loop on its own thread, with default settings and its best idiom for each job. A JVM runs only one kind. */
interface Contender extends Executor, AutoCloseable {
    /** On the loop: runs the task as soon as possible. */
    void defer(Runnable task);

    /** On the loop: runs the task after the loop has turned. */
    void deferToNextTurn(Runnable task);

    Object startTimer(Runnable task, long millis);

    void cancelTimer(Object timer);

    @Override
    void close();

    static Contender start(String name) {
        return switch (name) {
            case "phaseloop" -> new Ours(PhaseLoop.start());
            case "microtask" ->
                new Ours(PhaseLoop.start()) {
                    @Override
                    public void defer(Runnable task) {
                        loop.queueMicrotask(task);
                    }
                };
            case "spinning" ->
                new Ours(PhaseLoop.builder()
                        .spinBeforeParking(Duration.ofNanos(50_000))
                        .start());
            case "netty" -> new Netty();
            case "activej" -> new ActiveJ();
            default -> throw new IllegalArgumentException("No loop is called " + name);
        };
    }

    /** Starts a job on the loop, and waits until it calls the callback that it is given. */
    static void runOn(Executor loop, Consumer<Runnable> job) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        loop.execute(() -> job.accept(() -> done.complete(true)));
        done.orTimeout(1, TimeUnit.MINUTES).join();
    }

    class Ours implements Contender {
        final PhaseLoop loop;

        Ours(PhaseLoop loop) {
            this.loop = loop;
        }

        @Override
        public void execute(Runnable task) {
            loop.execute(task);
        }

        @Override
        public void defer(Runnable task) {
            loop.nextTick(task);
        }

        @Override
        public void deferToNextTurn(Runnable task) {
            loop.setImmediate(task);
        }

        @Override
        public Object startTimer(Runnable task, long millis) {
            return loop.setTimeout(task, millis);
        }

        @Override
        public void cancelTimer(Object timer) {
            ((TimerHandle) timer).cancel();
        }

        @Override
        public void close() {
            loop.close();
        }
    }

    final class Netty implements Contender {
        final EventLoopGroup group = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
        final EventLoop loop = group.next();

        @Override
        public void execute(Runnable task) {
            loop.execute(task);
        }

        @Override
        public void defer(Runnable task) {
            loop.execute(task);
        }

        @Override
        public void deferToNextTurn(Runnable task) {
            throw new UnsupportedOperationException("Netty has no such call");
        }

        @Override
        public Future<?> startTimer(Runnable task, long millis) {
            return loop.schedule(task, millis, TimeUnit.MILLISECONDS);
        }

        @Override
        public void cancelTimer(Object timer) {
            ((Future<?>) timer).cancel(false);
        }

        @Override
        public void close() {
            var unused = group.shutdownGracefully(0, 1, TimeUnit.SECONDS).syncUninterruptibly();
        }
    }

    final class ActiveJ implements Contender {
        private final Eventloop loop = Eventloop.create();

        ActiveJ() {
            loop.keepAlive(true);
            new Thread(loop).start();
        }

        @Override
        public void execute(Runnable task) {
            loop.execute(task);
        }

        @Override
        public void defer(Runnable task) {
            loop.post(task);
        }

        @Override
        public void deferToNextTurn(Runnable task) {
            loop.postNext(task);
        }

        @Override
        public Object startTimer(Runnable task, long millis) {
            return loop.delay(millis, task);
        }

        @Override
        public void cancelTimer(Object timer) {
            ((ScheduledRunnable) timer).cancel();
        }

        @Override
        public void close() {
            loop.execute(loop::breakEventloop);
        }
    }
}
