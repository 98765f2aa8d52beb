package io.phaseloop.netty;

import static io.phaseloop.spi.Arguments.required;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelPromise;
import io.netty.channel.DefaultChannelPromise;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandle;
import io.netty.channel.IoHandler;
import io.netty.channel.IoRegistration;
import io.netty.channel.nio.NioIoHandle;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.AbstractEventExecutor;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import io.netty.util.concurrent.ScheduledFuture;
import io.netty.util.concurrent.Ticker;
import io.phaseloop.PhaseLoop;
import io.phaseloop.spi.IoPort;
import io.phaseloop.spi.LoopPort;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;

/** One loop as Netty sees it. This is the face; the tasks, timers, channels and life cycle each have a class. */
final class HostedEventLoop extends AbstractEventExecutor implements IoEventLoop {
    private final LoopGroup group;
    private final PhaseLoop loop;
    private final LoopPort port;
    private final Thread thread;
    private final TaskQueue tasks;
    private final ScheduledTasks timers;
    private final Registrations channels;
    private final Tenancy tenancy;

    HostedEventLoop(LoopGroup group, PhaseLoop loop) {
        super(group);
        this.group = group;
        this.loop = loop;
        this.port = LoopPort.of(loop);
        this.thread = IoPort.of(loop).thread();
        this.tasks = new TaskQueue(loop);
        this.timers = new ScheduledTasks(this, loop);
        this.channels = new Registrations(loop, group::hasRef);
        this.tenancy = new Tenancy(this, tasks, timers, channels);
    }

    void attach() {
        tenancy.begin();
    }

    PhaseLoop loop() {
        return loop;
    }

    @Override
    public LoopGroup parent() {
        return group;
    }

    @Override
    public IoEventLoop next() {
        return this;
    }

    @Override
    public boolean inEventLoop(Thread candidate) {
        return candidate == thread;
    }

    @Override
    public void execute(Runnable task) {
        tasks.add(required(task, "execute", "task"));
    }

    @Override
    public Ticker ticker() {
        return timers;
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return schedule(Executors.callable(required(task, "schedule", "task")), delay, unit);
    }

    @Override
    public <V> ScheduledFuture<V> schedule(Callable<V> task, long delay, TimeUnit unit) {
        return timers.once(
                required(task, "schedule", "task"),
                required(unit, "schedule", "unit").toNanos(delay));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long initialDelay, long period, TimeUnit unit) {
        return timers.repeat("scheduleAtFixedRate", task, initialDelay, period, unit, ScheduledTask.Beat.FIXED_RATE);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long initialDelay, long delay, TimeUnit unit) {
        return timers.repeat("scheduleWithFixedDelay", task, initialDelay, delay, unit, ScheduledTask.Beat.FIXED_DELAY);
    }

    @Override
    public boolean isCompatible(Class<? extends IoHandle> handleType) {
        return NioIoHandle.class.isAssignableFrom(handleType);
    }

    @Override
    public boolean isIoType(Class<? extends IoHandler> handlerType) {
        return handlerType == NioIoHandler.class;
    }

    @Override
    @SuppressWarnings("deprecation") // Deprecated on a group, but the usual way into an event loop.
    public ChannelFuture register(Channel channel) {
        return register(new DefaultChannelPromise(required(channel, "register", "channel"), this));
    }

    @Override
    @SuppressWarnings("deprecation")
    public ChannelFuture register(ChannelPromise promise) {
        return register(required(promise, "register", "promise").channel(), promise);
    }

    @Override
    @SuppressWarnings("deprecation")
    public ChannelFuture register(Channel channel, ChannelPromise promise) {
        Channel.Unsafe unsafe = channel.unsafe();
        if (unsafe instanceof IoHandle && !(unsafe instanceof NioIoHandle)) {
            return promise.setFailure(notNio(channel));
        }
        unsafe.register(this, promise);
        return promise;
    }

    @Override
    public Future<IoRegistration> register(IoHandle handle) {
        if (!(required(handle, "register", "handle") instanceof NioIoHandle nioHandle)) {
            return newFailedFuture(notNio(handle));
        }
        Promise<IoRegistration> registered = newPromise();
        if (inEventLoop()) {
            registerNow(nioHandle, registered);
        } else {
            execute(() -> registerNow(nioHandle, registered));
        }
        return registered;
    }

    private void registerNow(NioIoHandle handle, Promise<IoRegistration> registered) {
        try {
            tenancy.admit(handle);
            registered.trySuccess(channels.add(handle));
        } catch (IOException | RuntimeException failure) {
            registered.tryFailure(failure);
        }
    }

    private IllegalArgumentException notNio(Object given) {
        return new IllegalArgumentException(loop + " takes only NIO channels, and was given a "
                + given.getClass().getName() + ". Turn off the native transport of the library that made it.");
    }

    void setReferenced(Channel channel, boolean referenced) {
        port.runOrDeliver(() -> channels.setReferenced(channel, referenced));
    }

    void applyReferences() {
        port.runOrDeliver(channels::applyReferences);
    }

    @Override
    public Future<?> shutdownGracefully(long quietPeriod, long timeout, TimeUnit unit) {
        required(unit, "shutdownGracefully", "unit");
        if (quietPeriod < 0 || timeout < quietPeriod) {
            throw new IllegalArgumentException("shutdownGracefully() was given a quiet period of " + quietPeriod
                    + " and a timeout of " + timeout + ". The quiet period must be from zero to the timeout.");
        }
        tenancy.shutDown(unit.toNanos(quietPeriod), unit.toNanos(timeout));
        return terminationFuture();
    }

    @Override
    @Deprecated
    public void shutdown() {
        tenancy.shutDown(0, 0);
    }

    @Override
    public boolean isShuttingDown() {
        return tenancy.isEnding();
    }

    @Override
    public boolean isShutdown() {
        return tasks.isClosed() || isTerminated();
    }

    @Override
    public boolean isTerminated() {
        return terminationFuture().isDone();
    }

    @Override
    public Future<?> terminationFuture() {
        return tenancy.termination();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        refuseToWaitForItself();
        return terminationFuture().await(timeout, unit);
    }

    void refuseToWaitForItself() {
        if (inEventLoop() && !isTerminated()) {
            throw new IllegalStateException("awaitTermination() was called on the thread of " + loop
                    + ", which would wait for itself. Add a listener to terminationFuture().");
        }
    }

    @Override
    public String toString() {
        return "Netty event loop on " + loop;
    }
}
