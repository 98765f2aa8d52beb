package io.phaseloop.conformance;

import io.phaseloop.PerPhase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.reactor.ReactorLoop;
import io.phaseloop.spi.LoopPort;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;

/** Performs the {@code schedulers} level with Reactor's {@code subscribeOn} and {@code delay}. */
public final class ReactorSurface implements Consumer<Op> {
    private final PhaseLoop loop = PhaseLoop.current();
    private final PerPhase<Scheduler> schedulers = ReactorLoop.schedulers(loop);
    private final Interpreter interpreter;

    /** Call it on the loop. */
    public ReactorSurface(Interpreter interpreter) {
        this.interpreter = interpreter;
    }

    public static List<String> replay(Program program) {
        return Interpreter.replay(program, ReactorSurface::new);
    }

    @Override
    public void accept(Op op) {
        Scheduler scheduler = SchedulerOps.schedulerFor(op, schedulers);
        // Node cuts off a fraction of a millisecond, where a scheduler would round it up.
        Mono<?> hop = op.kind().equals("timeout")
                ? Mono.delay(Duration.ofMillis(op.duration().toMillis()), scheduler)
                : Mono.just(op).subscribeOn(scheduler);
        hop.subscribe(arrived -> interpreter.callback(op), LoopPort.of(loop)::reportUncaught);
    }
}
