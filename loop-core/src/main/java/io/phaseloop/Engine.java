package io.phaseloop;

import io.phaseloop.LoopPort.Admission;
import io.phaseloop.internal.Nanos;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The loop itself: its parts, and the order in which its phases run. {@link PhaseLoop} is its public face.
 *
 * <p>Loop thread only, except where a member says otherwise.
 */
final class Engine {
    enum Mode {
        /** On the caller's thread, until it runs dry. */
        RUN,
        /** On its own thread, until it is closed. */
        STARTED,
        /** On the caller's thread, a piece at a time. */
        DRIVEN
    }

    final Mode mode;
    final Thread thread;
    final LoopClock clock;
    final Inbox inbox;
    final LoopMetrics metrics;
    final ErrorPolicy errors;
    final Binder binder;
    final CallbackRunner runner;
    final Timers timers;
    final PendingCallbacks pending;
    final Channels channels;
    final Pace pace;
    final PollPhase poll;
    final Immediates check;
    final CloseCallbacks close;
    final BeforeExit beforeExit;
    final Holds holds;
    final Lifecycle lifecycle;
    final Offloads offloads;
    final PhaseLoop loop;

    /** The thread until the loop ends, then null: one comparison serves for both checks. */
    private @Nullable Thread owner;

    /** Whether the loop has had its beforeExit and found no more work. A driven loop carries on in this state. */
    private boolean dry;

    Engine(LoopBuilder options, String name, Mode mode, Thread thread, ThreadState threadState) {
        this.mode = mode;
        this.thread = thread;
        this.owner = thread;
        this.clock = options.clock;
        this.inbox = new Inbox(options.inboxLimit);
        this.metrics = new LoopMetrics(clock, inbox);
        this.errors = new ErrorPolicy(this, options);
        this.binder = new Binder(this, threadState, options.listeners);
        this.runner = new CallbackRunner(this, thread);
        this.timers = new Timers(this, clock, runner);
        this.pending = new PendingCallbacks(runner);
        this.channels = new Channels(this);
        this.pace = clock instanceof VirtualClock virtual
                ? new VirtualPace(this, virtual, options.realTimeLimit)
                : new RealPace(this, Nanos.of(options.spin));
        this.poll = new PollPhase(this, pace);
        this.check = new Immediates(this, runner);
        this.close = new CloseCallbacks(runner);
        this.beforeExit = new BeforeExit(this, runner);
        this.holds = new Holds(this);
        this.lifecycle = new Lifecycle(this, options.closeGracePeriod);
        this.offloads = new Offloads(this, options.offloadExecutor);
        this.loop = new PhaseLoop(this, name);
    }

    /** Runs from the end of main, or from a pause, until the loop has no more work (true) or pauses (false). */
    boolean run() {
        if (!poll.isPaused()) {
            runner.drain();
            dry = !(enter() || revive());
        }
        while (!dry || outlivesRunningDry() || !inbox.tryEnd()) {
            if (!iterate()) {
                return false;
            }
            dry = !(isAlive() || ((!dry || lifecycle.isClosing()) && revive()));
        }
        return true;
    }

    /** One iteration. Returns false if it paused in the poll phase, where the next call carries on. */
    private boolean iterate() {
        if (!poll.isPaused()) {
            metrics.iterationBegan();
            pending.runRound();
            prepare();
        }
        if (!poll.run()) {
            return false;
        }
        pending.runRoundsAfterPoll();
        check.run();
        close.run();
        timers.run();
        return true;
    }

    /** The idle and prepare phases, which take no callbacks. */
    private void prepare() {
        runner.enter(Phase.PREPARE);
        runner.checkpoint();
        binder.beforePoll();
    }

    /** Node runs the timers once before the first iteration. */
    private boolean enter() {
        boolean alive = isAlive();
        if (alive) {
            timers.run();
        }
        return alive;
    }

    private boolean revive() {
        runner.enter(Phase.MAIN);
        if (!lifecycle.isClosing()) {
            beforeExit.run();
        }
        if (lifecycle.isClosing() || mode == Mode.RUN) {
            releaseWaiters();
        }
        return enter();
    }

    /** One at a time, because the work that follows from one may end the wait of the next. */
    private void releaseWaiters() {
        boolean more = !isAlive();
        while (more) {
            runner.enter(Phase.MAIN);
            more = lifecycle.notices.tellNextDrained() && (!isAlive() || lifecycle.isShortOfTime());
        }
    }

    private boolean isAlive() {
        boolean closing = lifecycle.isClosing();
        return hasReadyWork()
                || timers.keepsLoopAlive()
                || holds.keepLoopAlive(closing)
                || (mode == Mode.STARTED && !closing);
    }

    private boolean hasReadyWork() {
        return hasWorkAfterPoll() || poll.hasCompletions();
    }

    boolean hasWorkAfterPoll() {
        return check.keepsLoopAlive() || !pending.queue.isEmpty() || !close.queue.isEmpty();
    }

    /** A loop that has just lost its last work hurries on to its exit. One that a driver keeps going may sleep. */
    boolean mustNotSleep() {
        if (isAlive()) {
            dry = false;
            return hasReadyWork();
        }
        return !dry || !outlivesRunningDry();
    }

    private boolean outlivesRunningDry() {
        return mode == Mode.DRIVEN && !lifecycle.isClosing();
    }

    /** Queues a task as the scheduler of that phase does. */
    void post(Phase phase, Runnable task) {
        if (phase == Phase.MICROTASK) {
            runner.microtasks.add(task);
        } else if (phase == Phase.NEXT_TICK) {
            runner.ticks.add(task);
        } else if (phase == Phase.CHECK) {
            check.add(task);
        } else if (phase == Phase.POLL) {
            poll.add(task);
        } else {
            timers.start(task, 0, false);
        }
    }

    /** Any thread. Sends the poll phase a task that closing still admits. Returns false once the loop has ended. */
    boolean deliver(Runnable task) {
        return poll.offer(task, Admission.ALWAYS);
    }

    /** Any thread. The way of all cancellation: at once on the loop, posted from elsewhere, nothing after the end. */
    void runOrDeliver(Runnable action) {
        if (inLoop()) {
            action.run();
        } else {
            deliver(action);
        }
    }

    /** Any thread. */
    boolean inLoop() {
        return Thread.currentThread() == owner;
    }

    /** Any thread. */
    void checkThread(String method) {
        if (!inLoop()) {
            throw misuse(method);
        }
    }

    private IllegalStateException misuse(String method) {
        if (!inbox.admits(Admission.ALWAYS)) {
            return new LoopClosedException(
                    method + "() was called after " + loop + " ended. Use a new loop, or hold a keepAlive() on it"
                            + " for as long as it is needed.",
                    lifecycle.abortCause());
        }
        return new IllegalStateException(method + "() was called on thread \""
                + Thread.currentThread().getName() + "\", but " + loop + " runs on \"" + thread.getName()
                + "\". From another thread, use execute(), submit() or schedulers().");
    }

    /** Any thread. Explains why a task has just been refused. */
    RejectedExecutionException refusal() {
        if (inbox.isOpen()) {
            return new RejectedExecutionException("The inbox of " + loop + " is full, with " + inbox.size()
                    + " tasks waiting. Submit more slowly, find what blocks the loop, or raise inboxLimit().");
        }
        return new RejectedExecutionException(
                loop + " is closing or has ended, and takes no more work. Submit before closing it, or hold a"
                        + " keepAlive() so that it does not run dry.",
                lifecycle.abortCause());
    }

    List<ActiveResource> activeResources() {
        List<ActiveResource> resources = new ArrayList<>();
        for (KeepAlive hold : holds.all()) {
            resources.add(new ActiveResource(hold.description, hold.origin == null ? null : hold.origin.site()));
        }
        for (TimerHandle timer : timers.active()) {
            if (timer.referenced) {
                resources.add(new ActiveResource(timer.toString(), Binder.siteOf(timer.callback)));
            }
        }
        for (Runnable immediate : check.referenced()) {
            resources.add(new ActiveResource("immediate", Binder.siteOf(immediate)));
        }
        return List.copyOf(resources);
    }

    /** Any thread, so the figures are a glimpse. */
    String describeQueued() {
        return runner.ticks.size() + " nextTick(s), " + runner.microtasks.size() + " microtask(s), " + check.size()
                + " immediate(s), " + (poll.completions.size() + inbox.size()) + " poll task(s) and "
                + (pending.queue.size() + close.queue.size()) + " pending or close callback(s), and abandons "
                + holds.workCount() + " piece(s) of background work";
    }

    /** Ends the thread's ownership, and hands over whatever will now never run. */
    void dropAll(Consumer<Runnable> dropped) {
        owner = null;
        inbox.beginAborting();
        runner.dropAll(dropped);
        timers.dropAll(dropped);
        pending.queue.takeAll(dropped);
        poll.completions.takeAll(dropped);
        check.dropAll(dropped);
        close.queue.takeAll(dropped);
        while (!inbox.tryEnd()) {
            Runnable task = inbox.poll();
            if (task != null) {
                dropped.accept(task);
            }
        }
        metrics.loopEnded();
    }
}
