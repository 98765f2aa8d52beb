package io.phaseloop.conformance;

import io.phaseloop.PerPhase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.rxjava.RxLoop;
import io.phaseloop.spi.LoopPort;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Scheduler;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Performs the {@code schedulers} level with RxJava's {@code subscribeOn} and {@code timer}. */
public final class RxSurface implements Consumer<Op> {
    private final PhaseLoop loop = PhaseLoop.current();
    private final PerPhase<Scheduler> schedulers = RxLoop.schedulers(loop);
    private final Interpreter interpreter;

    /** Call it on the loop. */
    public RxSurface(Interpreter interpreter) {
        this.interpreter = interpreter;
    }

    public static List<String> replay(Program program) {
        return Interpreter.replay(program, RxSurface::new);
    }

    @Override
    public void accept(Op op) {
        Scheduler scheduler = SchedulerOps.schedulerFor(op, schedulers);
        // Node cuts off a fraction of a millisecond, where a scheduler would round it up.
        Completable hop = op.kind().equals("timeout")
                ? Completable.timer(op.duration().toMillis(), TimeUnit.MILLISECONDS, scheduler)
                : Completable.complete().subscribeOn(scheduler);
        var unused =
                hop.doOnComplete(() -> interpreter.callback(op)).subscribe(() -> {}, LoopPort.of(loop)::reportUncaught);
    }
}
