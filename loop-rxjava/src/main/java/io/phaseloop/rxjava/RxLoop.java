package io.phaseloop.rxjava;

import static io.phaseloop.spi.Arguments.required;

import io.phaseloop.PerPhase;
import io.phaseloop.PhaseLoop;
import io.reactivex.rxjava3.core.Scheduler;

/** RxJava on a loop. Any thread may call a method unless it says otherwise. */
public final class RxLoop {
    private RxLoop() {}

    /** A new scheduler for each phase, on which every task is one callback in that phase. */
    public static PerPhase<Scheduler> schedulers(PhaseLoop loop) {
        return required(loop, "schedulers", "loop").schedulers().map(RxScheduler::new);
    }
}
