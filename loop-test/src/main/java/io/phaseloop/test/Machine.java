package io.phaseloop.test;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.phaseloop.CallbackRun;
import io.phaseloop.LoopBuilder;
import io.phaseloop.LoopListener;
import io.phaseloop.Origin;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Registration;
import io.phaseloop.VirtualClock;
import io.phaseloop.VirtualClock.Reading;
import io.phaseloop.VirtualClock.Stalls;
import io.phaseloop.VirtualClock.Wait;
import io.phaseloop.internal.Daemons;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.test.Choices.Fork;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Plays the machine under a loop, as one run's {@link Choices} say: it stalls the clock, and holds offloaded work back
 * until the moment at which it is to finish. Made and used on the loop's thread.
 */
final class Machine implements Stalls, Executor, LoopListener {
    final Choices choices;
    private final Duration realTimeLimit;
    private final Thread thread = Thread.currentThread();
    private final VirtualClock clock = new VirtualClock(this);
    private final Story story = new Story();
    private final Deadlines deadlines;
    private final Outsiders outsiders;
    private final List<HeldWork> held = new ArrayList<>();

    Machine(Choices choices, Duration realTimeLimit) {
        this.choices = choices;
        this.realTimeLimit = realTimeLimit;
        this.deadlines = new Deadlines(choices);
        this.outsiders = new Outsiders(choices);
    }

    /** The machine under this loop, or null if it is not being explored. */
    static @Nullable Machine under(PhaseLoop loop) {
        return LoopPort.of(loop).attachment(Slot.class, unexplored -> new Slot(null)).machine;
    }

    private record Slot(@Nullable Machine machine) {}

    void configure(LoopBuilder builder) {
        builder.clock(clock).listener(this).listener(outsiders).offloadExecutor(this);
    }

    /** Close the result when the run has ended. */
    Registration attachTo(PhaseLoop loop) {
        LoopPort.of(loop).attachment(Slot.class, explored -> new Slot(this));
        return outsiders.watch();
    }

    String explanation() {
        return story.toString();
    }

    /** Whether a call that may fail does so in this run. */
    boolean fails(String call) {
        boolean fails = choices.chooseAmong(1) == 1;
        if (fails) {
            story.add(call + " failed");
        }
        return fails;
    }

    @Override
    public long nanosBefore(Reading reading) {
        Fork fork = choices.chooseStall();
        if (reading == Reading.TIMERS_PHASE) {
            deadlines.timersPhase(fork, now() + fork.option());
        } else {
            deadlines.mayShiftAt(fork);
        }
        story.clockRead(reading, fork.option());
        return MILLISECONDS.toNanos(fork.option());
    }

    @Override
    public void timerSet(long deadlineNanos, boolean backdated) {
        deadlines.add(Math.floorDiv(deadlineNanos, MILLISECONDS.toNanos(1)), backdated, now());
    }

    @Override
    public void slept() {
        deadlines.wokeAt(now());
        story.pollWaits();
    }

    @Override
    public void waitBegins(Wait wait, Origin origin) {
        if (Thread.currentThread() == thread) {
            outsiders.waitBegins(wait, origin);
        }
    }

    @Override
    public void execute(Runnable work) {
        if (Thread.currentThread() == thread) {
            outsiders.offloadIsHeld();
            held.add(new HeldWork(story.lastCall(), work));
        } else {
            Daemons.newThread("phaseloop-explorer-stray-offload", work).start();
        }
    }

    @Override
    public void beforeCallback(CallbackRun run) {
        story.forgetCall();
    }

    @Override
    public void afterCallback(CallbackRun run, long endNanos) {
        story.forgetCall();
    }

    @Override
    public void onSchedule(Origin origin) {
        if (Thread.currentThread() == thread) {
            story.called(origin);
        }
    }

    /** A task for the poll phase lines up with finished work there. The plain option is that none is ahead of it. */
    @Override
    public void beforePosting() {
        if (Thread.currentThread() != thread) {
            outsiders.posted();
            return;
        }
        held.removeIf(HeldWork::isCancelled);
        while (!held.isEmpty() && !isBetweenAdvances()) {
            int option = choices.chooseAmong(held.size());
            if (option == 0) {
                return;
            }
            story.add(held.get(option - 1) + " finished before " + story.lastCall());
            finish(held.get(option - 1));
        }
    }

    private static boolean isBetweenAdvances() {
        return !LoopPort.isInCallback() && PhaseLoop.current().phase() != Phase.MAIN;
    }

    @Override
    public boolean outlastsPoll(long sleepNanos) {
        held.removeIf(HeldWork::isCancelled);
        boolean endless = sleepNanos == Long.MAX_VALUE;
        long sleepMillis = endless ? 0 : -Math.floorDiv(-sleepNanos, MILLISECONDS.toNanos(1));
        boolean mayGoOn = !endless && (sleepMillis == 0 || allMayOutlast(now() + sleepMillis));
        while (!held.isEmpty()) {
            HeldWork work = chooseNextToFinish(mayGoOn);
            if (work == null) {
                outlast(sleepMillis);
                return true;
            }
            if (sleepMillis > 1) {
                delay(work, sleepMillis - 1);
            }
            finish(work);
            sleepMillis = 0;
            mayGoOn = true;
        }
        return false;
    }

    private boolean allMayOutlast(long wakeMillis) {
        for (HeldWork work : held) {
            if (!work.mayOutlast(wakeMillis)) {
                choices.cutShort(work.toString());
                return false;
            }
        }
        return true;
    }

    /** Null for none. The plain option is the oldest work that is not slow, or else none. */
    private @Nullable HeldWork chooseNextToFinish(boolean mayGoOn) {
        List<@Nullable HeldWork> options = new ArrayList<>();
        held.stream().filter(work -> !work.isSlow()).forEach(options::add);
        if (mayGoOn) {
            options.add(null);
        }
        held.stream().filter(HeldWork::isSlow).forEach(options::add);
        int option = choices.chooseAmong(options.size() - 1);
        HeldWork chosen = options.get(option);
        if (chosen != null && chosen.isSlow()) {
            story.finishedAtLast(chosen, now());
        } else if (chosen != null && option > 0) {
            story.add(chosen + " finished before " + options.get(0));
        }
        return chosen;
    }

    private void outlast(long sleepMillis) {
        story.stillRunning(held.stream().filter(work -> !work.isSlow()).toList(), sleepMillis);
        for (HeldWork work : held) {
            if (sleepMillis == 0) {
                work.outlastsBusyPoll();
            } else {
                work.outlastsSleep(deadlines.latest());
            }
        }
    }

    /** Work may finish at any time before the next timer. The last moment leaves the least room for what follows. */
    private void delay(HeldWork work, long mostMillis) {
        Fork fork = choices.chooseDelay(mostMillis);
        choices.propose(fork, fork.lastOption());
        deadlines.mayShiftAt(fork);
        if (fork.option() > 0) {
            clock.busy(Duration.ofMillis(fork.option()));
            story.add("the loop waited " + fork.option() + " ms for " + work);
        }
    }

    private void finish(HeldWork work) {
        held.remove(work);
        work.finish(realTimeLimit, outsiders::expectPost);
    }

    private long now() {
        return clock.currentTimeMillis();
    }
}
