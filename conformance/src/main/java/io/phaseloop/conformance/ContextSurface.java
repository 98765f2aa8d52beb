package io.phaseloop.conformance;

import static io.phaseloop.conformance.Interpreter.describe;
import static java.util.stream.Collectors.joining;

import io.phaseloop.AsyncLocal;
import io.phaseloop.LoopBuilder;
import io.phaseloop.PhaseLoop;
import io.phaseloop.VirtualClock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Performs the {@code context} level, as {@code oracle/context.js} does on Node. */
public final class ContextSurface {
    private final Map<String, AsyncLocal<String>> variables = new TreeMap<>();
    private final Map<String, AsyncLocal.Snapshot> snapshots = new HashMap<>();
    private final VirtualClock clock = new VirtualClock();
    private final Interpreter interpreter = new Interpreter(clock, this::seen);
    private final Listeners listeners = new Listeners(interpreter);

    private ContextSurface() {}

    public static List<String> replay(Program program) {
        return new ContextSurface().run(program);
    }

    private List<String> run(Program program) {
        LoopBuilder builder = PhaseLoop.builder().clock(clock);
        program.main().stream().filter(op -> op.kind().equals("handler")).forEach(op -> install(builder, op));
        builder.run(loop -> {
            CoreSurface core = new CoreSurface(interpreter);
            SignalOps signals = new SignalOps(interpreter, listeners, core.promises(), core);
            EmitterOps emitters = new EmitterOps(interpreter, listeners, core.promises(), signals);
            interpreter.start(program, op -> perform(op, emitters));
        });
        return interpreter.finish();
    }

    private void install(LoopBuilder builder, Op op) {
        switch (op.id()) {
            case "uncaught" -> builder.onUncaughtException(error -> listeners.hear(op, describe(error)));
            case "unhandled" -> builder.onUnhandledRejection((error, promise) -> listeners.hear(op, describe(error)));
            case "handled" -> builder.onRejectionHandled(promise -> listeners.hear(op, "late"));
            default -> throw new IllegalArgumentException("there is no handler \"" + op.id() + "\"");
        }
    }

    private void perform(Op op, Consumer<Op> otherOps) {
        Runnable body = () -> interpreter.perform(op.body());
        switch (op.kind()) {
            case "with" ->
                variables
                        .computeIfAbsent(op.text("variable"), name -> new AsyncLocal<>())
                        .run(op.has("value") ? op.text("value") : null, body);
            case "snapshot" -> snapshots.put(op.id(), AsyncLocal.snapshot());
            case "restore" -> restore(op, body);
            case "handler" -> {} // The builder has taken it.
            case "throw" -> throw new Interpreter.Failure(op.id());
            case "try" -> attempt(op, body);
            default -> otherOps.accept(op);
        }
    }

    private void restore(Op op, Runnable body) {
        AsyncLocal.Snapshot snapshot = snapshots.get(op.text("target"));
        if (snapshot != null) {
            snapshot.run(body);
        }
    }

    private void attempt(Op op, Runnable body) {
        try {
            body.run();
        } catch (Interpreter.Failure failure) {
            interpreter.record(op.id() + ":" + describe(failure));
        }
    }

    private String seen() {
        return variables.entrySet().stream()
                .filter(variable -> variable.getValue().get() != null)
                .map(variable ->
                        " " + variable.getKey() + "=" + variable.getValue().get())
                .collect(joining());
    }
}
