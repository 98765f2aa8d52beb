package io.phaseloop.netty;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelPromise;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoEventLoopGroup;
import io.netty.util.concurrent.AbstractEventExecutorGroup;
import io.netty.util.concurrent.DefaultPromise;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.GlobalEventExecutor;
import io.netty.util.concurrent.Promise;
import io.netty.util.concurrent.Ticker;
import io.phaseloop.PhaseLoop;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Netty event loops that live on {@link PhaseLoop}s, from {@link NettyLoop#group}. Any thread may call its methods.
 *
 * <p>Channels go to the loops in turn, and each stays on its own. Their events and Netty's tasks run in the poll phase,
 * and scheduled tasks in the timers phase, each with the drain after it. What a task throws is an uncaught exception of
 * its loop. An open channel keeps its loop alive, and a scheduled task does not.
 *
 * <p>A closing loop first closes its listening channels. At the cut it flushes the others, and closes them through their
 * pipelines. Shutting the group down does the same to the group's channels, and leaves the loops running. Tasks are
 * admitted until the loop has ended or the group has terminated.
 */
public final class LoopGroup extends AbstractEventExecutorGroup implements IoEventLoopGroup {
    private final AtomicInteger turns = new AtomicInteger();
    private final AtomicInteger running;
    private final Promise<@Nullable Void> termination = new DefaultPromise<>(GlobalEventExecutor.INSTANCE);
    private final List<HostedEventLoop> members;
    private volatile boolean referenced = true;

    LoopGroup(List<PhaseLoop> loops) {
        this.running = new AtomicInteger(loops.size());
        this.members =
                loops.stream().map(loop -> new HostedEventLoop(this, loop)).toList();
        members.forEach(HostedEventLoop::attach);
    }

    /**
     * Lets the loops end while this group's channels are open, present and future. It suits a client with a pool of idle
     * connections: there, whatever waits for an answer must keep the loop alive, as an adapter's {@code toPromise} does.
     */
    public LoopGroup unref() {
        return setReferenced(false);
    }

    /** Makes this group's open channels keep their loops alive, as they do at first. */
    public LoopGroup ref() {
        return setReferenced(true);
    }

    /** Whether this group's channels are set to keep their loops alive. */
    public boolean hasRef() {
        return referenced;
    }

    private LoopGroup setReferenced(boolean wanted) {
        referenced = wanted;
        members.forEach(HostedEventLoop::applyReferences);
        return this;
    }

    @Override
    public IoEventLoop next() {
        return members.get(Math.floorMod(turns.getAndIncrement(), members.size()));
    }

    @Override
    public Iterator<EventExecutor> iterator() {
        return Collections.<EventExecutor>unmodifiableList(members).iterator();
    }

    @Override
    public Ticker ticker() {
        return members.get(0).ticker();
    }

    @Override
    @Deprecated
    public ChannelFuture register(Channel channel, ChannelPromise promise) {
        return next().register(channel, promise);
    }

    @Override
    public Future<?> shutdownGracefully(long quietPeriod, long timeout, TimeUnit unit) {
        for (HostedEventLoop member : members) {
            var unused = member.shutdownGracefully(quietPeriod, timeout, unit);
        }
        return termination;
    }

    @Override
    @Deprecated
    public void shutdown() {
        var unused = shutdownGracefully(0, 0, TimeUnit.SECONDS);
    }

    @Override
    public boolean isShuttingDown() {
        return members.stream().allMatch(EventExecutor::isShuttingDown);
    }

    @Override
    public boolean isShutdown() {
        return members.stream().allMatch(EventExecutor::isShutdown);
    }

    @Override
    public boolean isTerminated() {
        return termination.isDone();
    }

    @Override
    public Future<?> terminationFuture() {
        return termination;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        members.forEach(HostedEventLoop::refuseToWaitForItself);
        return termination.await(timeout, unit);
    }

    void memberTerminated() {
        if (running.decrementAndGet() == 0) {
            termination.trySuccess(null);
        }
    }

    @Override
    public String toString() {
        return "Netty group on " + members.stream().map(HostedEventLoop::loop).toList();
    }
}
