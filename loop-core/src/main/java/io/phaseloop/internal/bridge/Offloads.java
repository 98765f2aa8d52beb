package io.phaseloop.internal.bridge;

import io.phaseloop.ActiveResource;
import io.phaseloop.KeepAlive;
import io.phaseloop.LoopClosedException;
import io.phaseloop.Registration;
import io.phaseloop.Settled;
import io.phaseloop.internal.Failures;
import io.phaseloop.internal.IntrusiveList;
import io.phaseloop.internal.run.Binder;
import io.phaseloop.internal.run.ErrorPolicy;
import io.phaseloop.internal.run.Holds;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.thread.LoopThread;
import io.phaseloop.spi.CallContext;
import io.phaseloop.spi.Droppable;
import io.phaseloop.spi.IoPort;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends blocking work to other threads, and brings each outcome back in the poll phase. Any thread, unless noted. */
public final class Offloads {
    private final LoopThread thread;
    private final LoopState state;
    private final Binder binder;
    private final Holds holds;
    private final ErrorPolicy errors;
    private final Pools pools;

    /** Oldest first. Guarded by the lock, which the pools' threads never take. */
    private final IntrusiveList<Job<?>> wanted = new IntrusiveList<>();

    private final LongAdder waitingCount = new LongAdder();

    public Offloads(LoopThread thread, LoopState state, Binder binder, Holds holds, ErrorPolicy errors, Pools pools) {
        this.thread = thread;
        this.state = state;
        this.binder = binder;
        this.holds = holds;
        this.errors = errors;
        this.pools = pools;
    }

    public Executor usersExecutor() {
        return pools.forUsers();
    }

    /** Returns the means to cancel the work, after which {@code onDone} is not called. */
    public <T extends @Nullable Object> Registration start(
            String description, Executor executor, Callable<? extends T> work, Consumer<? super Settled<T>> onDone) {
        return new Job<T>(description, true, work, onDone, result -> {}).start(executor);
    }

    public <T extends @Nullable Object> void startIo(
            IoPort.Work kind,
            String description,
            Callable<? extends T> work,
            Consumer<? super Settled<T>> onDone,
            Consumer<? super T> discard) {
        new Job<T>(description, kind != IoPort.Work.WRITE, work, onDone, discard).start(pools.forIo(kind));
    }

    /** How many pieces of work have not got a thread yet. */
    public int waitingCount() {
        return Math.max(0, waitingCount.intValue());
    }

    /** The work that has waited longest for a thread. It is the same object until it gets one, and its text names it. */
    public synchronized @Nullable Object longestWaiting() {
        return wanted.stream().filter(job -> job.waiting.get()).findFirst().orElse(null);
    }

    /** Loop thread only. Interrupts and fails all that is out, except file writes. */
    public void interruptAll(LoopClosedException why) {
        interruptible().forEach(job -> job.interrupt(why));
    }

    /** Work for a loop that is gone must not go on occupying a pool that others share. */
    public void abandon() {
        interruptible().forEach(Job::close);
    }

    private synchronized List<Job<?>> interruptible() {
        return wanted.stream().filter(job -> job.interruptible).toList();
    }

    private final class Job<T extends @Nullable Object> extends IntrusiveList.Node<Job<?>>
            implements Droppable, Registration {
        private final String description;
        private final boolean interruptible;
        private final KeepAlive hold;
        private final Runnable completion;
        private final Consumer<? super T> discard;
        private final AtomicBoolean waiting = new AtomicBoolean(true);

        /** Only for its cancel, which interrupts the work without a race. The outcome does not travel through it. */
        private final FutureTask<Boolean> task;

        /** Published to the loop by the inbox. */
        private @Nullable Settled<T> result;

        /** What {@code onDone} is given. Loop thread only. */
        private @Nullable Settled<T> outcome;

        Job(
                String description,
                boolean interruptible,
                Callable<? extends T> work,
                Consumer<? super Settled<T>> onDone,
                Consumer<? super T> discard) {
            CallContext context = binder.captureContext();
            ClassLoader loader = Thread.currentThread().getContextClassLoader();
            this.description = description;
            this.interruptible = interruptible;
            this.hold = holds.acquire(description, Holds.Kind.OFFLOAD);
            this.completion = binder.bind(description, context, () -> onDone.accept(outcome));
            this.discard = discard;
            this.task = new FutureTask<>(() -> perform(work, context, loader), true);
        }

        Job<T> start(Executor executor) {
            waitingCount.increment();
            synchronized (Offloads.this) {
                wanted.linkLast(this);
            }
            try {
                executor.execute(task);
            } catch (RejectedExecutionException refused) {
                result = Settled.rejected(refused);
                report();
            } catch (RuntimeException | Error broken) {
                close();
                throw broken;
            }
            return this;
        }

        private void perform(Callable<? extends T> work, CallContext context, @Nullable ClassLoader loader) {
            stopWaiting();
            Thread worker = Thread.currentThread();
            ClassLoader own = worker.getContextClassLoader();
            try {
                setLoader(worker, loader);
                state.runOffloaded(() -> context.run(() -> result = Settled.<T>fulfilled(Failures.call(work))));
            } catch (Throwable failure) {
                result = Settled.rejected(failure);
            } finally {
                setLoader(worker, own);
                report();
            }
        }

        private void stopWaiting() {
            if (waiting.get() && waiting.getAndSet(false)) {
                waitingCount.decrement();
            }
        }

        /** Only if it differs, since the threads of the JDK's common pool may refuse any change. */
        private static void setLoader(Thread worker, @Nullable ClassLoader loader) {
            if (worker.getContextClassLoader() != loader) {
                worker.setContextClassLoader(loader);
            }
        }

        private void report() {
            if (!thread.deliver(this)) {
                errors.guard(this::dropped);
            }
        }

        @Override
        public void run() {
            if (release()) {
                outcome = result;
                completion.run();
            } else {
                dropped();
            }
        }

        void interrupt(LoopClosedException why) {
            if (release()) {
                task.cancel(true);
                outcome = Settled.rejected(why);
                thread.deliver(completion);
            }
        }

        @Override
        public void close() {
            release();
            task.cancel(true);
        }

        /** Returns whether the outcome was still wanted. */
        private boolean release() {
            stopWaiting();
            boolean first;
            synchronized (Offloads.this) {
                first = wanted.unlink(this);
            }
            hold.close();
            return first;
        }

        @Override
        public boolean dropped() {
            if (result instanceof Settled.Fulfilled<T> fulfilled) {
                discard.accept(fulfilled.value());
            }
            return true;
        }

        @Override
        public String toString() {
            StackTraceElement site = Binder.siteOf(completion);
            return new ActiveResource(description, site).toString();
        }
    }
}
