package io.phaseloop.examples;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;

/**
 * An API that reports misuse as Node's streams do: by an {@code error} event on the next tick.
 *
 * <p>Emitting at once would miss a listener that the caller adds on its next line. Emitting from a microtask would let
 * the promise handlers that are already queued go on as if all were well. A nextTick falls between the two. Inside a
 * microtask there is no such gap: the handlers queued behind it run first, as in Node. Loop thread only.
 */
public final class Outbox extends EventEmitter {
    /** A message has left, in the check phase. */
    public static final Event<String> SENT = Event.named("sent");

    private boolean ended;

    /** An outbox of the calling thread's loop. */
    public Outbox() {}

    /** Sends the message. After {@link #end()}, emits {@link Event#ERROR} on the next tick instead. */
    public Outbox send(String message) {
        if (ended) {
            Exception misuse = new IllegalStateException("\"" + message + "\" was sent after end()");
            loop().nextTick(() -> emit(Event.ERROR, misuse));
        } else {
            loop().setImmediate(() -> emit(SENT, message));
        }
        return this;
    }

    /** Takes no more messages. Those already accepted still leave. */
    public Outbox end() {
        ended = true;
        return this;
    }

    /** Shows the error overtaking a promise handler that was queued before it. */
    public static void main(String[] args) {
        PhaseLoop.run(loop -> {
            Promise.resolve().thenRun(() -> System.out.println("promise handler"));
            Outbox outbox = new Outbox().send("hello").end().send("too late");
            outbox.on(SENT, message -> System.out.println("sent: " + message));
            outbox.on(Event.ERROR, error -> System.out.println("error: " + error.getMessage()));
            System.out.println("end of main");
        });
    }
}
