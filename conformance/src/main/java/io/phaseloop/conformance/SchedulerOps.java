package io.phaseloop.conformance;

import io.phaseloop.PerPhase;

/** The ops of the {@code schedulers} level, as a choice among a library's five schedulers. */
public final class SchedulerOps {
    private SchedulerOps() {}

    public static <S> S schedulerFor(Op op, PerPhase<S> schedulers) {
        return switch (op.kind()) {
            case "nextTick" -> schedulers.nextTick();
            case "microtask" -> schedulers.microtask();
            case "timeout" -> schedulers.timers();
            case "immediate" -> schedulers.check();
            case "poll" -> schedulers.poll();
            default -> throw Interpreter.unsupported(op);
        };
    }
}
