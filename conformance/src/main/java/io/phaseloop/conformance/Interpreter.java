package io.phaseloop.conformance;

import io.phaseloop.AbortException;
import io.phaseloop.AggregateException;
import io.phaseloop.LoopBuilder;
import io.phaseloop.PhaseLoop;
import io.phaseloop.VirtualClock;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** What every surface shares for one run of one program: the clock, the trace, and the meaning of a callback. */
public final class Interpreter {
    private final VirtualClock clock;
    private final Supplier<String> context;
    private final List<String> trace = new ArrayList<>();
    private Consumer<Op> surface = op -> {};

    public Interpreter(VirtualClock clock) {
        this(clock, () -> "");
    }

    /** {@code context} gives what each entry of the trace says about the context that it was made in. */
    Interpreter(VirtualClock clock, Supplier<String> context) {
        this.clock = clock;
        this.context = context;
    }

    /** Runs the program on a new virtual loop, with the surface that {@code surfaceOf} makes inside its main. */
    public static List<String> replay(Program program, Function<Interpreter, Consumer<Op>> surfaceOf) {
        Interpreter interpreter = new Interpreter(new VirtualClock());
        interpreter.builder().run(loop -> interpreter.start(program, surfaceOf.apply(interpreter)));
        return interpreter.finish();
    }

    /** A loop on this clock that records unhandled rejections and carries on. */
    public LoopBuilder builder() {
        return PhaseLoop.builder()
                .clock(clock)
                .onUnhandledRejection((reason, promise) -> record("unhandled:" + describe(reason)));
    }

    /** Performs the program's main. {@code surface} performs each op but {@code busy}. */
    public void start(Program program, Consumer<Op> surface) {
        this.surface = surface;
        perform(program.main());
    }

    /** What an op's callback does when it runs. */
    public void callback(Op op) {
        record(op.id());
        perform(op.body());
    }

    public List<String> finish() {
        record("exit");
        return List.copyOf(trace);
    }

    public static IllegalArgumentException unsupported(Op op) {
        return new IllegalArgumentException("this surface has no op \"" + op.kind() + "\"");
    }

    void perform(List<Op> ops) {
        for (Op op : ops) {
            if (op.kind().equals("busy")) {
                clock.busy(op.duration());
            } else {
                surface.accept(op);
            }
        }
    }

    void record(String label) {
        trace.add(label + context.get() + "@" + clock.elapsed().toMillis());
    }

    static String describe(Throwable reason) {
        if (reason instanceof AbortException) {
            return reason.getCause() == null ? "abort" : "abort(" + describe(reason.getCause()) + ")";
        }
        if (reason instanceof TimeoutException) {
            return "timeout";
        }
        if (reason instanceof AggregateException) {
            return "aggregate";
        }
        return reason instanceof Failure ? String.valueOf(reason.getMessage()) : describeOwn(reason);
    }

    private static String describeOwn(Throwable reason) {
        return String.valueOf(reason.getMessage()).contains("resolved with itself") ? "cycle" : reason.toString();
    }

    /** The error that a program throws or rejects with. */
    public static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Failure(String id) {
            super(id, null, false, false);
        }
    }
}
