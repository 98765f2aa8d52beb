package io.phaseloop;

import io.phaseloop.LoopPort.Droppable;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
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

    <T extends @Nullable Object> void start(
            String description,
            Executor executor,
            Callable<? extends T> work,
            Consumer<? super Settled<T>> onDone,
            Consumer<? super T> discard) {
        Job<T> job = new Job<>(description, onDone, discard);
        try {
            executor.execute(() -> job.perform(work));
        } catch (RejectedExecutionException refused) {
            job.report(new Settled.Rejected<>(refused));
        } catch (RuntimeException | Error broken) {
            job.hold.close();
            throw broken;
        }
    }

    private final class Job<T extends @Nullable Object> implements Droppable {
        private final KeepAlive hold;
        private final Runnable completion;
        private final Consumer<? super T> discard;

        /** Published to the loop by the inbox. */
        private @Nullable Settled<T> outcome;

        Job(String description, Consumer<? super Settled<T>> onDone, Consumer<? super T> discard) {
            this.hold = engine.holds.acquire(description, Holds.Kind.OFFLOAD);
            this.completion = engine.binder.bind(description, () -> onDone.accept(outcome));
            this.discard = discard;
        }

        void perform(Callable<? extends T> work) {
            if (engine.lifecycle.abortCause() != null) {
                return;
            }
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
                dropped();
            }
        }

        @Override
        public void run() {
            hold.close();
            completion.run();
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
