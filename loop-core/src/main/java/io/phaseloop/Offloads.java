package io.phaseloop;

import io.phaseloop.LoopPort.CloseNotice;
import io.phaseloop.LoopPort.Droppable;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends blocking work to other threads, and brings each outcome back in the poll phase. Loop thread only. */
final class Offloads {
    private final Engine engine;
    private final @Nullable Executor configured;

    Offloads(Engine engine, @Nullable Executor configured) {
        this.engine = engine;
        this.configured = configured;
    }

    Executor defaultExecutor() {
        return configured != null ? configured : SharedPool.INSTANCE;
    }

    /** Returns the means to cancel the work, after which {@code onDone} is not called. */
    <T extends @Nullable Object> Runnable start(
            String description,
            Executor executor,
            Callable<? extends T> work,
            Consumer<? super Settled<T>> onDone,
            Consumer<? super T> discard) {
        Job<T> job = new Job<>(description, work, onDone, discard);
        engine.lifecycle.notices.add(job);
        try {
            executor.execute(job.task);
        } catch (RejectedExecutionException refused) {
            job.report(Settled.rejected(refused));
        } catch (RuntimeException | Error broken) {
            job.cancel();
            throw broken;
        }
        return job::cancel;
    }

    private final class Job<T extends @Nullable Object> implements Droppable, CloseNotice {
        private final KeepAlive hold;
        private final Runnable completion;
        private final Consumer<? super T> discard;

        /** Only for its cancel, which interrupts the work without a race. The outcome does not travel through it. */
        private final FutureTask<Boolean> task;

        private boolean wanted = true;

        /** Published to the loop by the inbox. */
        private @Nullable Settled<T> outcome;

        Job(
                String description,
                Callable<? extends T> work,
                Consumer<? super Settled<T>> onDone,
                Consumer<? super T> discard) {
            this.hold = engine.holds.acquire(description, Holds.Kind.OFFLOAD);
            this.completion = engine.binder.bind(description, () -> onDone.accept(outcome));
            this.discard = discard;
            AsyncLocal.Snapshot values = AsyncLocal.snapshot();
            this.task = new FutureTask<>(() -> values.run(() -> perform(work)), true);
        }

        private void perform(Callable<? extends T> work) {
            Settled<T> result;
            try {
                result = new Settled.Fulfilled<>(work.call());
            } catch (Throwable failure) {
                result = new Settled.Rejected<>(failure);
            }
            report(result);
        }

        void report(Settled<T> result) {
            outcome = result;
            if (!engine.deliver(this)) {
                engine.errors.guard(this::dropped);
            }
        }

        @Override
        public void run() {
            if (wanted) {
                release();
                completion.run();
            } else {
                dropped();
            }
        }

        void cancel() {
            release();
            task.cancel(true);
        }

        private void release() {
            wanted = false;
            engine.lifecycle.notices.remove(this);
            hold.close();
        }

        /** Work for a loop that is gone must not go on occupying a pool that others share. */
        @Override
        public void ended(LoopClosedException why) {
            task.cancel(true);
        }

        @Override
        public boolean dropped() {
            if (outcome instanceof Settled.Fulfilled<T> fulfilled) {
                discard.accept(fulfilled.value());
            }
            return true;
        }
    }

    /** Like Node's, it has a few threads for the whole process. They end when idle. */
    private static final class SharedPool {
        private static final int THREADS = Math.max(4, Runtime.getRuntime().availableProcessors());
        private static final long IDLE_SECONDS = 5;
        private static final AtomicInteger threadCount = new AtomicInteger();
        private static final Executor INSTANCE = create();

        private static Executor create() {
            ThreadPoolExecutor pool = new ThreadPoolExecutor(
                    THREADS, THREADS, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
                        Thread thread =
                                new Thread(null, work, "phaseloop-offload-" + threadCount.incrementAndGet(), 0, false);
                        thread.setDaemon(true);
                        return thread;
                    });
            pool.allowCoreThreadTimeOut(true);
            return pool;
        }
    }
}
