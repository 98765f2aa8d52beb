package io.phaseloop.events;

import io.phaseloop.AbortException;
import io.phaseloop.AbortSignal;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.Resolvers;
import io.phaseloop.Settled;
import io.phaseloop.internal.Failures;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Waits for whichever comes first of an event, an error and an abort. Loop thread only. */
final class NextEvent<T extends @Nullable Object> {
    private final Resolvers<T> resolvers;
    private final List<Registration> listeners = new ArrayList<>(4);

    private NextEvent(Resolvers<T> resolvers) {
        this.resolvers = resolvers;
    }

    static <T extends @Nullable Object> Promise<T> of(
            EventEmitter emitter, Event<T> event, @Nullable AbortSignal signal) {
        Resolvers<T> result = emitter.port().withResolvers();
        if (signal != null && signal.aborted()) {
            result.reject(new AbortException(signal.reason()));
        } else {
            NextEvent<T> next = new NextEvent<>(emitter.port().withResolvers());
            next.listen(emitter, event, signal);
            // Node's is an async function that returns a promise, and the microtasks of that show in the order.
            result.adopt(next.resolvers.promise());
        }
        return result.promise();
    }

    /** In Node's order, which {@link EventEmitter#listenerAdded} can see. What that throws rejects the promise. */
    private void listen(EventEmitter emitter, Event<T> event, @Nullable AbortSignal signal) {
        try {
            listeners.add(emitter.once(event, value -> finish(Settled.fulfilled(value))));
            if (event != Event.ERROR) {
                listeners.add(emitter.once(Event.ERROR, error -> finish(Settled.rejected(error))));
            }
            if (signal != null) {
                listeners.add(signal.onAbort(reason -> finish(Settled.rejected(new AbortException(reason)))));
            }
        } catch (Throwable failure) {
            resolvers.reject(Failures.unlessFatal(failure));
        }
    }

    private void finish(Settled<T> outcome) {
        listeners.forEach(Registration::close);
        resolvers.settle(outcome);
    }
}
