package io.phaseloop.conformance;

import io.phaseloop.AbortController;
import io.phaseloop.AbortException;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Java twins of the cases about emitters. */
class EmitterTwinsTest extends Twin {
    private static final Event<Integer> X = Event.named("x");
    private static final Event<Integer> Y = Event.named("y");

    private enum Signal {
        NONE,
        LIVE,
        ABORTED
    }

    @Test
    void emitterListeners() {
        assertPrintsAsNode("emitter-listeners", loop -> {
            EventEmitter e = new EventEmitter();
            Consumer<Integer> twice = say("twice");
            Consumer<Integer> removed = say("removed");
            e.on(X, twice);
            e.once(X, value -> {
                e.off(X, removed);
                e.on(X, say("added"));
                if (value == 1) {
                    e.emit(X, 2);
                }
            });
            e.on(X, removed);
            e.once(X, say("once"));
            e.prependListener(X, say("first"));
            e.prependOnceListener(X, say("very first"));
            e.on(X, twice);
            log("heard " + e.emit(X, 1) + ", " + e.listenerCount(X) + " left");
            e.off(X, twice);
            e.emit(X, 3);
            e.on(Y, value -> e.removeAllListeners());
            e.on(Y, say("y"));
            log("events " + e.eventNames());
            e.emit(Y, 4);
            log("heard " + e.emit(X, 5) + ", events " + e.eventNames());
            e.once(X, value -> {
                throw new RuntimeException("listener");
            });
            e.on(X, say("after the throw"));
            logThrown(() -> e.emit(X, 6));
            e.emit(X, 7);
            e.once(Event.ERROR, error -> log("heard " + error.getMessage()));
            e.emit(Event.ERROR, new RuntimeException("first error"));
            logThrown(() -> e.emit(Event.ERROR, new RuntimeException("second error")));
        });
    }

    private Consumer<Integer> say(String name) {
        return value -> log(name + " " + value);
    }

    @Test
    void emitterOnce() {
        assertPrintsAsNode("emitter-once", loop -> {
            attempt("event", Signal.NONE, (e, controller) -> e.emit(X, 1));
            attempt("error", Signal.NONE, (e, controller) -> e.emit(Event.ERROR, new Exception("broken")));
            attempt("event with signal", Signal.LIVE, (e, controller) -> {
                e.emit(X, 2);
                controller.abort();
            });
            attempt("abort", Signal.LIVE, (e, controller) -> controller.abort(new Exception("stop")));
            attempt("aborted before", Signal.ABORTED, (e, controller) -> {});
        });
    }

    private void attempt(String name, Signal signal, BiConsumer<EventEmitter, AbortController> act) {
        for (boolean later : List.of(false, true)) {
            PhaseLoop.current().setImmediate(() -> {
                EventEmitter e = new EventEmitter();
                AbortController controller = new AbortController();
                if (signal == Signal.ABORTED) {
                    controller.abort(new Exception("early"));
                }
                Runnable go = () -> {
                    round = 0;
                    countRounds(8);
                    act.accept(e, controller);
                };
                Consumer<Object> say = what -> log(name + (later ? " later" : "") + ": " + what + " in round " + round
                        + ", " + e.eventNames().size() + " events");
                Promise<Integer> next = signal == Signal.NONE ? e.once(X) : e.once(X, controller.signal());
                next.thenAccept(say::accept, error -> say.accept(describe(error)));
                if (later && signal != Signal.ABORTED) {
                    Promise.resolve().thenRun(() -> {}).thenRun(go::run);
                } else {
                    go.run();
                }
            });
        }
    }

    private static String describe(Throwable error) {
        return error instanceof AbortException ? "abort " + error.getCause().getMessage() : error.getMessage();
    }
}
