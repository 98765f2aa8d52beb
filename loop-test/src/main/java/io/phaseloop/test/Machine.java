package io.phaseloop.test;

import io.phaseloop.CallbackRun;
import io.phaseloop.LoopListener;
import io.phaseloop.Origin;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.VirtualClock.Reading;
import io.phaseloop.VirtualClock.Stalls;
import io.phaseloop.spi.LoopPort;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Plays the machine under a loop, as one run's {@link Choices} say: it stalls the clock, and holds offloaded work back
 * until the moment at which it is to finish. Made and used on the loop's thread; what other threads schedule is beyond its control.
 */
final class Machine implements Stalls, Executor, LoopListener {
    /** The calls that may queue a task for the poll phase, where it lines up with finished work. */
    private static final Set<String> POLL_RIVALS =
            Set.of("execute", "submit", "schedule", "dispatch", "awaitPhase", "await", "withTimeout", "emitOn");

    final Choices choices;
    private final Duration realTimeLimit;
    private final Thread thread = Thread.currentThread();
    private final Story story = new Story();
    private final List<HeldWork> held = new ArrayList<>();

    /** The calls whose work came here, rather than to an executor of the user's. */
    private final Set<Origin> controlled = Collections.newSetFromMap(new IdentityHashMap<>());

    private @Nullable Origin lastOrigin;

    Machine(Choices choices, Duration realTimeLimit) {
        this.choices = choices;
        this.realTimeLimit = realTimeLimit;
    }

    String explanation() {
        return story.toString();
    }

    @Override
    public long nanosBefore(Reading reading) {
        int millis = choices.choose(Choices.STALL, choices.millisLeft());
        choices.spend(millis);
        story.clockRead(reading, millis);
        return TimeUnit.MILLISECONDS.toNanos(millis);
    }

    @Override
    public void execute(Runnable work) {
        controlled.add(lastOrigin);
        held.add(new HeldWork(story.lastCall(), work));
    }

    @Override
    public void beforeCallback(CallbackRun run) {
        // All else that the poll phase runs has come from a socket, a stage or an executor of the user's.
        if (!controlled.remove(run.origin())
                && run.phase() == Phase.POLL
                && !POLL_RIVALS.contains(run.origin().kind())) {
            choices.leftToChance(Sites.describe(run.origin()));
        }
        story.forgetCall();
    }

    @Override
    public void afterCallback(CallbackRun run, long endNanos) {
        story.forgetCall();
    }

    @Override
    public void beforePoll(boolean idle) {
        if (idle) {
            story.pollWaits();
        }
    }

    @Override
    public void onSchedule(Origin origin) {
        if (Thread.currentThread() != thread) {
            choices.leftToChance(Sites.describe(origin));
            return;
        }
        lastOrigin = origin;
        story.called(origin);
        if (!held.isEmpty() && POLL_RIVALS.contains(origin.kind()) && !isBetweenAdvances()) {
            finishSomeBefore(Sites.describe(origin));
        }
    }

    private static boolean isBetweenAdvances() {
        return !LoopPort.isInCallback() && PhaseLoop.current().phase() != Phase.MAIN;
    }

    /** The plain option is that nothing finishes here. */
    private void finishSomeBefore(String call) {
        while (!held.isEmpty()) {
            int option = choices.choose(Choices.WORK, held.size());
            if (option == 0) {
                return;
            }
            HeldWork work = held.remove(option - 1);
            story.add(work + " finished before " + call);
            work.finish(realTimeLimit);
        }
    }

    /** The plain option is that the oldest work finishes, and the last that no more does. */
    @Override
    public boolean outlastsPoll(long sleepNanos) {
        long sleepMillis = -Math.floorDiv(-sleepNanos, TimeUnit.MILLISECONDS.toNanos(1));
        while (!held.isEmpty()) {
            boolean mayGoOn = sleepMillis <= choices.millisLeft();
            int option = choices.choose(Choices.WORK, mayGoOn ? held.size() : held.size() - 1);
            if (option == held.size()) {
                choices.spend((int) sleepMillis);
                story.stillRunning(held, sleepMillis);
                return true;
            }
            HeldWork work = held.remove(option);
            if (option > 0) {
                story.add(work + " finished before " + held.get(0));
            }
            work.finish(realTimeLimit);
            sleepMillis = 0;
        }
        return false;
    }
}
