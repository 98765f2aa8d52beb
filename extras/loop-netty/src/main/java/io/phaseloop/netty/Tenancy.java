package io.phaseloop.netty;

import io.netty.channel.ServerChannel;
import io.netty.channel.nio.NioIoHandle;
import io.netty.util.concurrent.DefaultPromise;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.GlobalEventExecutor;
import io.netty.util.concurrent.Promise;
import io.netty.util.internal.ThreadExecutorMap;
import io.phaseloop.LoopClosedException;
import io.phaseloop.Registration;
import io.phaseloop.spi.CloseNotice;
import io.phaseloop.spi.LoopPort;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * How long an event loop stays on its loop: until it is shut down, or until the loop ends. Either way its channels are
 * closed, its tasks run and its futures are completed. Loop thread only, unless noted.
 */
final class Tenancy implements CloseNotice {
    private final HostedEventLoop executor;
    private final LoopPort port;
    private final TaskQueue tasks;
    private final ScheduledTasks timers;
    private final Registrations channels;
    private final Promise<@Nullable Void> termination = new DefaultPromise<>(GlobalEventExecutor.INSTANCE);
    private final AtomicBoolean shutdownAsked = new AtomicBoolean();
    private volatile boolean ending;
    private volatile @Nullable Registration notice;

    private boolean hasLeft;
    private long quietNanos;
    private @Nullable Future<?> quietPeriod;

    Tenancy(HostedEventLoop executor, TaskQueue tasks, ScheduledTasks timers, Registrations channels) {
        this.executor = executor;
        this.port = LoopPort.of(executor.loop());
        this.tasks = tasks;
        this.timers = timers;
        this.channels = channels;
    }

    /** Any thread. */
    void begin() {
        channels.onLoopEnd(this::leave);
        notice = port.retainUntilClose(this);
        port.runOrDeliver(this::claimThread);
    }

    /** Netty's allocators give caches only to a thread that they know as an event loop's. */
    private void claimThread() {
        if (!hasLeft && ThreadExecutorMap.currentExecutor() == null) {
            ThreadExecutorMap.setCurrentExecutor(executor);
        }
    }

    /** Throws unless the handle may be registered now. */
    void admit(NioIoHandle handle) {
        if (ending || (executor.loop().isShutdown() && Registrations.channelOf(handle) instanceof ServerChannel)) {
            throw new RejectedExecutionException("Netty takes no more channels on " + executor.loop()
                    + ", because that loop is closing or its group was shut down.");
        }
        claimThread();
    }

    /** Any thread. */
    boolean isEnding() {
        return ending;
    }

    /** Any thread. */
    Future<?> termination() {
        return termination;
    }

    /** Any thread. Ends once the channels are closed and no task has come for the quiet period, or at the timeout. */
    void shutDown(long quietNanos, long timeoutNanos) {
        if (shutdownAsked.compareAndSet(false, true)) {
            ending = true;
            port.deliver(() -> {
                this.quietNanos = quietNanos;
                timers.cancelAll();
                channels.closeGracefully();
                var unused = after(timeoutNanos, this::leave);
                tasks.afterEach(this::awaitQuiet);
                awaitQuiet();
            });
        }
    }

    private void awaitQuiet() {
        if (quietPeriod != null) {
            quietPeriod.cancel(false);
        }
        if (hasLeft || !channels.isEmpty() || !tasks.isEmpty()) {
            return;
        }
        if (quietNanos == 0 || port.isCut()) {
            leave();
        } else {
            quietPeriod = after(quietNanos, this::leave);
        }
    }

    private Future<?> after(long nanos, Runnable action) {
        return timers.once(Executors.callable(action), nanos);
    }

    @Override
    public void closing() {
        channels.stopListening();
    }

    @Override
    public void cut(LoopClosedException why) {
        ending = true;
        channels.discardInput();
    }

    /** This notice is older than those of the requests, so by now what the cut has failed has written its answer. */
    @Override
    public void drained() {
        if (port.isCut()) {
            channels.closeGracefully();
        }
        if (shutdownAsked.get()) {
            quietNanos = 0;
            awaitQuiet();
        }
    }

    /** On another thread only if the loop's own is blocked. That one closes the channels if it ever comes back. */
    @Override
    public void ended(LoopClosedException why) {
        if (executor.inEventLoop()) {
            leave();
        } else {
            ending = true;
            tasks.abandon();
            announce();
        }
    }

    private void leave() {
        if (hasLeft) {
            return;
        }
        hasLeft = true;
        ending = true;
        try {
            channels.closeAtOnce();
            tasks.finish();
            timers.cancelAll();
        } finally {
            if (executor.equals(ThreadExecutorMap.currentExecutor())) {
                ThreadExecutorMap.setCurrentExecutor(null);
            }
            announce();
        }
    }

    private void announce() {
        Registration registered = notice;
        if (registered != null) {
            registered.close();
        }
        if (termination.trySuccess(null)) {
            executor.parent().memberTerminated();
        }
    }
}
