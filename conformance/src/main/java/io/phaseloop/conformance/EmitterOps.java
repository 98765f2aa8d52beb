package io.phaseloop.conformance;

import static io.phaseloop.conformance.Interpreter.describe;
import static java.util.stream.Collectors.joining;

import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Performs the ops about emitters, and passes the others on. */
final class EmitterOps implements Consumer<Op> {
    private final Interpreter interpreter;
    private final Listeners listeners;
    private final PromiseOps promises;
    private final SignalOps signals;
    private final Map<String, Emitter> emitters = new HashMap<>();
    private final Map<String, Event<Throwable>> events = new HashMap<>(Map.of("error", Event.ERROR));

    // Node has one way to remove a listener, and both of ours must behave as that does.
    private final Map<String, Runnable> offs = new HashMap<>();
    private final Map<String, Registration> registrations = new HashMap<>();

    EmitterOps(Interpreter interpreter, Listeners listeners, PromiseOps promises, SignalOps signals) {
        this.interpreter = interpreter;
        this.listeners = listeners;
        this.promises = promises;
        this.signals = signals;
    }

    @Override
    public void accept(Op op) {
        switch (op.kind()) {
            case "on" -> listen(op, emitter(op)::on);
            case "once" -> listen(op, emitter(op)::once);
            case "prependListener" -> listen(op, emitter(op)::prependListener);
            case "prependOnceListener" -> listen(op, emitter(op)::prependOnceListener);
            case "off" -> offs.getOrDefault(op.text("target"), () -> {}).run();
            case "unregister" ->
                registrations.getOrDefault(op.text("target"), () -> {}).close();
            case "removeAllListeners" -> removeAll(op);
            case "emit" -> record(op, emitter(op).emit(event(op), new Interpreter.Failure(op.id())));
            case "nextEvent" -> promises.put(op.id(), next(op).thenAccept(value -> record(op, describe(value))));
            case "inspectEmitter" -> record(op, emitter(op).counts());
            case "newListener" -> emitter(op).hook = op;
            default -> signals.accept(op);
        }
    }

    private void listen(Op op, BiFunction<Event<Throwable>, Consumer<Throwable>, Registration> add) {
        Consumer<Throwable> listener = value -> listeners.hear(op, describe(value));
        registrations.put(op.id(), add.apply(event(op), listener));
        offs.put(op.id(), () -> emitter(op).off(event(op), listener));
    }

    private void removeAll(Op op) {
        if (op.has("event")) {
            emitter(op).removeAllListeners(event(op));
        } else {
            emitter(op).removeAllListeners();
        }
    }

    private Promise<Throwable> next(Op op) {
        return op.has("signal")
                ? emitter(op).once(event(op), signals.of(op))
                : emitter(op).once(event(op));
    }

    private void record(Op op, Object what) {
        interpreter.record(op.id() + ":" + what);
    }

    private Emitter emitter(Op op) {
        return emitters.computeIfAbsent(op.text("emitter"), name -> new Emitter());
    }

    private Event<Throwable> event(Op op) {
        return events.computeIfAbsent(op.text("event"), Event::named);
    }

    private final class Emitter extends EventEmitter {
        private @Nullable Op hook;

        @Override
        protected void listenerAdded(Event<?> event) {
            if (hook != null) {
                listeners.hear(hook, event + ":" + counts());
            }
        }

        String counts() {
            return eventNames().stream()
                    .map(event -> event + "*" + listenerCount(event))
                    .collect(joining(","));
        }
    }
}
