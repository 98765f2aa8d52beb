package io.phaseloop.events;

import io.phaseloop.AbortException;
import io.phaseloop.AbortSignal;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.Resolvers;
import io.phaseloop.Settled;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Waits for whichever comes first of an event, an error and an abort. Loop thread only. */
final class NextEvent<T extends @Nullable Object> {
    private final Resolvers<T> resolvers = Promise.withResolvers();
    private final List<Registration> listeners = new ArrayList<>();

    private NextEvent() {}

    static <T extends @Nullable Object> Promise<T> of(
            EventEmitter emitter, Event<T> event, @Nullable AbortSignal signal) {
        if (signal != null && signal.aborted()) {
            return Promise.reject(new AbortException(signal.reason()));
        }
        NextEvent<T> next = new NextEvent<>();
        next.listen(emitter, event, signal);
        // Node's is an async function that returns a promise, and the microtasks of that show in the order.
        return Promise.tryCompose(next.resolvers::promise);
    }

    /** The event comes last, because a source may emit it as soon as it is heard. */
    private void listen(EventEmitter emitter, Event<T> event, @Nullable AbortSignal signal) {
        if (signal != null) {
            listeners.add(signal.onAbort(reason -> finish(Settled.rejected(new AbortException(reason)))));
        }
        if (event != Event.ERROR) {
            listeners.add(emitter.once(Event.ERROR, error -> finish(Settled.rejected(error))));
        }
        listeners.add(emitter.once(event, value -> finish(Settled.fulfilled(value))));
    }

    private void finish(Settled<T> outcome) {
        listeners.forEach(Registration::close);
        resolvers.settle(outcome);
    }
}
