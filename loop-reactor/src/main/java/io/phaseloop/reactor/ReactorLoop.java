package io.phaseloop.reactor;

import static io.phaseloop.spi.Arguments.required;

import io.phaseloop.LoopPort;
import io.phaseloop.PerPhase;
import io.phaseloop.PhaseLoop;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Project Reactor on a loop. Any thread may call a method unless it says otherwise. */
public final class ReactorLoop {
    static {
        Schedulers.registerNonBlockingThreadPredicate(
                thread -> thread == Thread.currentThread() && LoopPort.isInCallback());
    }

    private ReactorLoop() {}

    /** A new scheduler for each phase, on which every task is one callback in that phase. */
    public static PerPhase<Scheduler> schedulers(PhaseLoop loop) {
        return required(loop, "schedulers", "loop").schedulers().map(ReactorScheduler::new);
    }
}
