package io.phaseloop.internal.engine;

import io.phaseloop.LoopMetrics;
import io.phaseloop.PerPhase;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.VirtualClock.Stalls;
import io.phaseloop.internal.Parker;
import io.phaseloop.internal.TaskRing;
import io.phaseloop.internal.bridge.Bridges;
import io.phaseloop.internal.bridge.Calls;
import io.phaseloop.internal.bridge.Offloads;
import io.phaseloop.internal.bridge.Pools;
import io.phaseloop.internal.bridge.PromiseAccess;
import io.phaseloop.internal.closing.Closing;
import io.phaseloop.internal.closing.Ending;
import io.phaseloop.internal.phase.Arrivals;
import io.phaseloop.internal.phase.BeforeExit;
import io.phaseloop.internal.phase.Channels;
import io.phaseloop.internal.phase.CloseCallbacks;
import io.phaseloop.internal.phase.FollowUps;
import io.phaseloop.internal.phase.Immediates;
import io.phaseloop.internal.phase.Inventory;
import io.phaseloop.internal.phase.Liveness;
import io.phaseloop.internal.phase.Pace;
import io.phaseloop.internal.phase.PendingCallbacks;
import io.phaseloop.internal.phase.PollPhase;
import io.phaseloop.internal.phase.Queues;
import io.phaseloop.internal.phase.RealPace;
import io.phaseloop.internal.phase.VirtualPace;
import io.phaseloop.internal.run.Activity;
import io.phaseloop.internal.run.Binder;
import io.phaseloop.internal.run.CallbackRunner;
import io.phaseloop.internal.run.CloseNotices;
import io.phaseloop.internal.run.ErrorPolicy;
import io.phaseloop.internal.run.Holds;
import io.phaseloop.internal.run.Listeners;
import io.phaseloop.internal.run.Time;
import io.phaseloop.internal.run.VirtualTime;
import io.phaseloop.internal.thread.ArrivingDelays;
import io.phaseloop.internal.thread.Inbox;
import io.phaseloop.internal.thread.Lanes;
import io.phaseloop.internal.thread.LoopState;
import io.phaseloop.internal.thread.LoopThread;
import io.phaseloop.internal.thread.Mode;
import io.phaseloop.internal.thread.ThreadState;
import io.phaseloop.internal.timer.TimerKind;
import io.phaseloop.internal.timer.Timers;
import io.phaseloop.internal.watchdog.BacklogWatch;
import io.phaseloop.internal.watchdog.ClosingWatch;
import io.phaseloop.internal.watchdog.Inspection;
import io.phaseloop.internal.watchdog.StallWatch;
import io.phaseloop.spi.Droppable;
import java.util.List;
import java.util.function.Consumer;

/**
 * Builds a loop's parts, each from those before it, and runs its phases in order. {@link PhaseLoop} is its public face.
 *
 * <p>Loop thread only, once it is built.
 */
public final class Engine {
    public final LoopOptions options;
    public final LoopState state;
    public final LoopThread thread;
    public final ErrorPolicy errors;
    public final CallbackRunner runner;
    public final Binder binder;
    public final Listeners listeners;
    public final Holds holds;
    public final CloseNotices notices;
    public final Timers timers;
    public final Queues queues;
    public final BeforeExit beforeExit;
    public final Channels channels;
    public final Inventory inventory;
    public final Pace pace;
    public final Offloads offloads;
    public final Closing closing;
    public final Ending ending;
    public final Activity activity;
    public final LoopMetrics metrics;

    final ThreadState threadState;
    private final Inbox inbox;
    private final ArrivingDelays arrivingDelays;
    private final Liveness liveness;
    private final PendingCallbacks pending;
    private final FollowUps followUps;
    private final PollPhase poll;
    private final Immediates check;
    private final CloseCallbacks close;

    public Engine(LoopOptions options, Thread owner, ThreadState threadState) {
        this.options = options;
        this.threadState = threadState;
        Mode mode = options.mode();
        Time time = options.time();
        Stalls stalls = time instanceof VirtualTime virtual ? virtual.stalls() : null;

        TaskRing completions = new TaskRing();
        inbox = new Inbox(options.inboxLimit());
        state = new LoopState(options.name(), inbox, options.closeGracePeriod());
        thread = new LoopThread(owner, state, inbox, completions, stalls);
        arrivingDelays = new ArrivingDelays(state, inbox);

        activity = new Activity(time);
        errors = new ErrorPolicy(mode, thread, state, options.handlers());
        runner = new CallbackRunner(mode, owner, state, errors);
        listeners = new Listeners(options.listeners(), thread, runner, errors, activity, time);
        binder = new Binder(threadState, thread, errors, listeners, options.carrier());
        holds = new Holds(thread, state, binder, stalls);
        notices = new CloseNotices(thread, state, errors);

        timers = new Timers(thread, state, time, runner, binder, activity);
        pending = new PendingCallbacks(runner);
        check = new Immediates(thread, runner);
        close = new CloseCallbacks(runner);
        beforeExit = new BeforeExit(thread, runner);
        channels = new Channels(thread, runner, errors, binder, holds);
        queues = new Queues(thread, pending, check, close);
        inventory = new Inventory(runner, queues, timers, holds);
        liveness = new Liveness(mode, state, queues, timers, holds, channels, notices);
        Arrivals arrivals = new Arrivals(inbox, channels, runner, Parker.of(owner));
        pace = time instanceof VirtualTime virtual
                ? new VirtualPace(
                        state, virtual, liveness, arrivals, timers, holds, activity, inventory, options.realTimeLimit())
                : new RealPace(liveness, arrivals, timers, activity, options.spin());
        followUps = new FollowUps(thread, runner);
        poll = new PollPhase(runner, completions, inbox, channels, followUps, queues, pace);

        offloads = new Offloads(thread, state, binder, holds, errors, new Pools(options.offloadExecutor()));
        closing = new Closing(
                thread, state, runner, time, timers, arrivingDelays, liveness, inventory, offloads, notices);
        ending = new Ending(thread, state, inbox, errors, runner, inventory, offloads, notices);
        metrics = new Metrics(activity, inbox, thread, errors, offloads);
    }

    public Bridges newBridges(PromiseAccess promises) {
        return new Bridges(options.mode(), thread, state, binder, holds, notices, promises);
    }

    public Calls newCalls(PromiseAccess promises) {
        return new Calls(thread, state, binder, notices, promises);
    }

    public Ports newPorts(PromiseAccess promises, Calls calls, Bridges bridges) {
        PerPhase<Consumer<Runnable>> nodeCalls = new PerPhase<>(
                runner.ticks::add,
                runner.microtasks::add,
                task -> timers.start(task, 0, TimerKind.UNDELAYED),
                check::add,
                thread::deliver);
        Lanes lanes = new Lanes(thread, state, inbox, arrivingDelays, nodeCalls);
        return new Ports(
                thread,
                state,
                errors,
                binder,
                listeners,
                holds,
                ending,
                notices,
                options.time(),
                timers,
                arrivingDelays,
                lanes,
                channels,
                followUps,
                liveness,
                offloads,
                calls,
                bridges,
                promises);
    }

    /** What the watchdog checks during one {@link #run()}. */
    List<Inspection> newInspections() {
        return List.of(
                new StallWatch(thread, runner, activity, binder, options.stallThreshold()),
                new BacklogWatch(state, inbox, offloads, options.stallThreshold()),
                new ClosingWatch(state, closing, ending, notices));
    }

    /** Runs from the end of main, or from a pause, until the loop has no more work (true) or pauses (false). */
    public boolean run() {
        if (!poll.isPaused()) {
            runner.drain();
            if (!enterIfAlive()) {
                lookForMoreWork();
            }
        }
        while (!tryToEnd()) {
            boolean paused = !iterate();
            if (paused) {
                return false;
            }
            if (!liveness.isAlive() && !liveness.isIdleAfterBeforeExit()) {
                lookForMoreWork();
            }
        }
        return true;
    }

    /** One iteration. Returns false if it paused in the poll phase, where the next call carries on. */
    private boolean iterate() {
        if (!poll.isPaused()) {
            activity.iterationBegan();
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
        if (listeners.exist()) {
            listeners.beforePoll(!liveness.mustNotSleep());
        }
    }

    /** Node runs the timers once before the first iteration, and again whenever beforeExit has made work. */
    private boolean enterIfAlive() {
        boolean alive = liveness.isAlive();
        if (alive) {
            timers.run();
        }
        return alive;
    }

    /** Nothing keeps the loop alive. Its beforeExit listeners, the cut or its waiters may change that. */
    private void lookForMoreWork() {
        runner.enter(Phase.MAIN);
        if (!state.isClosing()) {
            beforeExit.run();
        }
        if (state.isClosing() || options.mode() == Mode.RUN) {
            closing.windDown();
        }
        if (!enterIfAlive()) {
            liveness.markDry();
        }
    }

    /** It fails if another thread has got a task in at the last moment. */
    private boolean tryToEnd() {
        return liveness.mayEnd() && inbox.tryEnd();
    }

    /** Once no callback will run again: lets go of what is left, and announces the end. */
    void finish() {
        state.fixOutcome();
        try {
            dropAll(task -> errors.guard(() -> Droppable.drop(task)));
            if (state.abortCause() == null) {
                channels.runLastWork(state.windDownNanos());
            }
            channels.close();
            closing.logLosses();
        } finally {
            ending.announce();
        }
    }

    private void dropAll(Consumer<Runnable> dropped) {
        thread.end();
        inbox.beginAborting();
        runner.dropAll(dropped);
        timers.dropAll(dropped);
        pending.dropAll(dropped);
        check.dropAll(dropped);
        close.dropAll(dropped);
        poll.dropAll(dropped);
        activity.loopEnded();
    }
}
