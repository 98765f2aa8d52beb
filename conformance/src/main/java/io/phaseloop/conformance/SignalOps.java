package io.phaseloop.conformance;

import static io.phaseloop.conformance.Interpreter.describe;

import io.phaseloop.AbortController;
import io.phaseloop.AbortSignal;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Registration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Performs the ops about abort signals, and passes the others on. */
final class SignalOps implements Consumer<Op> {
    private final PhaseLoop loop = PhaseLoop.current();
    private final Interpreter interpreter;
    private final Listeners listeners;
    private final PromiseOps promises;
    private final Consumer<Op> otherOps;
    private final Map<String, AbortController> controllers = new HashMap<>();
    private final Map<String, AbortSignal> signals = new HashMap<>();
    private final Map<String, Registration> registrations = new HashMap<>();

    SignalOps(Interpreter interpreter, Listeners listeners, PromiseOps promises, Consumer<Op> otherOps) {
        this.interpreter = interpreter;
        this.listeners = listeners;
        this.promises = promises;
        this.otherOps = otherOps;
    }

    @Override
    public void accept(Op op) {
        String id = op.id();
        switch (op.kind()) {
            case "controller" -> {
                AbortController controller = new AbortController();
                controllers.put(id, controller);
                signals.put(id, controller.signal());
            }
            case "abortedSignal" -> signals.put(id, AbortSignal.abort(new Interpreter.Failure(id)));
            case "timeoutSignal" -> signals.put(id, AbortSignal.timeout(op.duration()));
            case "anySignal" ->
                signals.put(
                        id,
                        AbortSignal.any(op.inputs().stream().map(this::named).toList()));
            case "abort" -> abort(op);
            case "onAbort" -> registrations.put(id, of(op).onAbort(reason -> listeners.hear(op, describe(reason))));
            case "offAbort" ->
                registrations.getOrDefault(op.text("target"), () -> {}).close();
            case "inspectSignal" -> {
                Throwable reason = of(op).reason();
                interpreter.record(id + ":" + (reason == null ? "live" : describe(reason)));
            }
            case "sleep" ->
                promises.put(id, op.has("signal") ? loop.sleep(op.duration(), of(op)) : loop.sleep(op.duration()));
            case "nextImmediate" -> promises.put(id, op.has("signal") ? loop.immediate(of(op)) : loop.immediate());
            default -> otherOps.accept(op);
        }
    }

    /** The signal that the op names. */
    AbortSignal of(Op op) {
        return named(op.text("signal"));
    }

    /** A signal that does not exist (yet) stands for one that is never aborted. */
    private AbortSignal named(String id) {
        AbortSignal signal = signals.get(id);
        return signal != null ? signal : new AbortController().signal();
    }

    private void abort(Op op) {
        AbortController controller = controllers.get(op.text("target"));
        if (controller == null) {
            return;
        }
        if (op.has("id")) {
            controller.abort(new Interpreter.Failure(op.id()));
        } else {
            controller.abort();
        }
    }
}
