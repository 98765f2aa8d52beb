package io.phaseloop.internal.engine;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.AbortSignal;
import io.phaseloop.KeepAlive;
import io.phaseloop.LoopClosedException;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.Settled;
import io.phaseloop.TimerHandle;
import io.phaseloop.VirtualClock;
import io.phaseloop.function.CheckedFunction;
import io.phaseloop.internal.bridge.Bridges;
import io.phaseloop.internal.bridge.Calls;
import io.phaseloop.internal.bridge.Offloads;
import io.phaseloop.internal.bridge.PromiseAccess;
import io.phaseloop.internal.closing.Ending;
import io.phaseloop.internal.phase.Channels;
import io.phaseloop.internal.phase.FollowUps;
import io.phaseloop.internal.phase.Liveness;
import io.phaseloop.internal.run.Binder;
import io.phaseloop.internal.run.CloseNotices;
import io.phaseloop.internal.run.ErrorPolicy;
import io.phaseloop.internal.run.Holds;
import io.phaseloop.internal.run.Listeners;
import io.phaseloop.internal.run.Time;
import io.phaseloop.internal.thread.ArrivingDelays;
import io.phaseloop.internal.thread.Lanes;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.thread.LoopThread;
import io.phaseloop.internal.timer.TimerKind;
import io.phaseloop.internal.timer.Timers;
import io.phaseloop.spi.Admission;
import io.phaseloop.spi.CallContext;
import io.phaseloop.spi.CloseNotice;
import io.phaseloop.spi.HostedChannel;
import io.phaseloop.spi.IoPort;
import io.phaseloop.spi.Lane;
import io.phaseloop.spi.PromiseCall;
import io.phaseloop.spi.SchedulerPort;
import io.phaseloop.spi.TestPort;
import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The one object behind a loop's ports. It only hands each call to the part that does the work. */
public final class Ports implements SchedulerPort, IoPort, TestPort {
    private final Map<Class<?>, Object> attachments = new ConcurrentHashMap<>();
    private final LoopThread thread;
    private final LoopState state;
    private final ErrorPolicy errors;
    private final Binder binder;
    private final Listeners listeners;
    private final Holds holds;
    private final Ending ending;
    private final CloseNotices notices;
    private final Time time;
    private final Timers timers;
    private final ArrivingDelays arrivingDelays;
    private final Lanes lanes;
    private final Channels channels;
    private final FollowUps followUps;
    private final Liveness liveness;
    private final Offloads offloads;
    private final Calls calls;
    private final Bridges bridges;
    private final PromiseAccess promises;

    Ports(
            LoopThread thread,
            LoopState state,
            ErrorPolicy errors,
            Binder binder,
            Listeners listeners,
            Holds holds,
            Ending ending,
            CloseNotices notices,
            Time time,
            Timers timers,
            ArrivingDelays arrivingDelays,
            Lanes lanes,
            Channels channels,
            FollowUps followUps,
            Liveness liveness,
            Offloads offloads,
            Calls calls,
            Bridges bridges,
            PromiseAccess promises) {
        this.thread = thread;
        this.state = state;
        this.errors = errors;
        this.binder = binder;
        this.listeners = listeners;
        this.holds = holds;
        this.ending = ending;
        this.notices = notices;
        this.time = time;
        this.timers = timers;
        this.arrivingDelays = arrivingDelays;
        this.lanes = lanes;
        this.channels = channels;
        this.followUps = followUps;
        this.liveness = liveness;
        this.offloads = offloads;
        this.calls = calls;
        this.bridges = bridges;
        this.promises = promises;
    }

    @Override
    public void checkThread(String method) {
        thread.check(method);
    }

    @Override
    public <T> T attachment(Class<T> type, Function<? super PhaseLoop, ? extends T> factory) {
        Object known = attachments.get(type);
        return type.cast(
                known != null ? known : attachments.computeIfAbsent(type, key -> factory.apply(promises.loop())));
    }

    @Override
    public boolean deliver(Runnable completion) {
        return thread.deliver(required(completion, "deliver", "completion"));
    }

    @Override
    public void runOrDeliver(Runnable cancellation) {
        thread.runOrDeliver(required(cancellation, "runOrDeliver", "cancellation"));
    }

    @Override
    public void reportUncaught(Throwable failure) {
        errors.report(required(failure, "reportUncaught", "failure"));
    }

    @Override
    public CallContext captureContext() {
        return binder.captureContext();
    }

    @Override
    public KeepAlive beginWork(String description) {
        return holds.acquire(description, Holds.Kind.WORK);
    }

    @Override
    public Registration onClose(CloseNotice notice) {
        return notices.addWeakly(required(notice, "onClose", "notice"));
    }

    @Override
    public Registration retainUntilClose(CloseNotice notice) {
        return notices.retain(required(notice, "retainUntilClose", "notice"));
    }

    @Override
    public boolean isClosing() {
        return state.isClosing();
    }

    @Override
    public boolean isCut() {
        return state.isCut();
    }

    @Override
    public LoopClosedException closedException() {
        return state.closedException();
    }

    @Override
    public Lane newLane(Phase phase) {
        return lanes.into(phase);
    }

    @Override
    public RejectedExecutionException refusal() {
        return thread.refusal();
    }

    @Override
    public Runnable observe(String kind, Runnable task) {
        return binder.observe(kind, task, null);
    }

    @Override
    public Runnable observe(String kind, Runnable task, @Nullable StackTraceElement fallback) {
        return binder.observe(kind, task, fallback);
    }

    @Override
    public @Nullable StackTraceElement callSite() {
        return listeners.callSite();
    }

    @Override
    public boolean isObserved() {
        return listeners.exist();
    }

    @Override
    public long delayStartNanos() {
        return thread.inLoop() ? time.read(VirtualClock.Reading.DELAY_START) : time.nanoTime();
    }

    @Override
    public TimerHandle startTimer(Runnable callback, long delayMillis) {
        thread.check("startTimer");
        return timers.start(callback, delayMillis, TimerKind.TIMEOUT);
    }

    @Override
    public TimerHandle startTimer(Runnable callback, long delayMillis, long startNanos) {
        thread.check("startTimer");
        return timers.startBackdated(callback, delayMillis, TimerKind.TIMEOUT, startNanos);
    }

    @Override
    public TimerHandle startDelay(Runnable callback, long delayMillis) {
        thread.check("startDelay");
        // Equal delays run in order of submission, whichever threads submit them.
        arrivingDelays.run();
        return timers.start(callback, delayMillis, TimerKind.DELAY);
    }

    @Override
    public TimerHandle startDelay(Runnable callback, long delayMillis, long startNanos) {
        thread.check("startDelay");
        return timers.startBackdated(callback, delayMillis, TimerKind.DELAY, startNanos);
    }

    @Override
    public <T extends @Nullable Object> PromiseCall newCall(
            CheckedFunction<AbortSignal, ? extends Promise<? extends T>> function,
            Consumer<? super T> onValue,
            Consumer<? super Throwable> onFailure,
            Consumer<? super T> discard) {
        return calls.<T>newCall(function, onValue, onFailure, discard);
    }

    @Override
    public Registration beginCall() {
        return calls.begin();
    }

    @Override
    public void addWorkElsewhere(BooleanSupplier exists) {
        liveness.addWorkElsewhere(exists);
    }

    @Override
    public Registration beginBridge(String description, CloseNotice notice) {
        thread.check("beginBridge");
        return bridges.begin(description, notice);
    }

    @Override
    public <T extends @Nullable Object> Registration offload(
            String description, Admission admission, Callable<? extends T> work, Consumer<? super Settled<T>> onDone) {
        if (!thread.inLoop() && !state.admits(admission)) {
            throw thread.refusal();
        }
        return offloads.<T>start(description, offloads.usersExecutor(), work, onDone);
    }

    @Override
    public <T extends @Nullable Object> @Nullable Settled<T> claimOutcome(Promise<T> promise) {
        return promises.claimOutcome(promise);
    }

    @Override
    public void abortSignal(AbortSignal signal, Throwable reason) {
        promises.abort(signal, reason);
    }

    @Override
    public <T extends @Nullable Object> void offload(
            Work kind,
            String description,
            Callable<? extends T> work,
            Consumer<? super Settled<T>> onDone,
            Consumer<? super T> discard) {
        thread.check("offload");
        offloads.<T>startIo(kind, description, work, onDone, discard);
    }

    @Override
    public Thread thread() {
        return thread.thread();
    }

    @Override
    public HostedChannel host(String description, SelectableChannel channel, IntConsumer onReady, Runnable onLoopEnd)
            throws IOException {
        thread.check("host");
        return channels.host(description, channel, onReady, onLoopEnd);
    }

    @Override
    public boolean followUp(Runnable task) {
        return followUps.add(required(task, "followUp", "task"));
    }

    @Override
    public void beforeChannelsClose(LongConsumer lastWork) {
        thread.check("beforeChannelsClose");
        channels.beforeClose(lastWork);
    }

    @Override
    public void sampleSitesAfter(int calls) {
        thread.check("sampleSitesAfter");
        listeners.sampleSitesAfter(calls);
    }

    @Override
    public boolean hasSkippedSites() {
        return listeners.hasSkippedSites();
    }

    @Override
    public void abort(Throwable cause) {
        state.abort(required(cause, "abort", "cause"));
    }

    @Override
    public void abortBlocked(Throwable cause) {
        state.abort(required(cause, "abortBlocked", "cause"));
        ending.announce();
    }
}
