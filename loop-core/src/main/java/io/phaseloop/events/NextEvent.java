package io.phaseloop.events;

import io.phaseloop.AbortSignal;
import io.phaseloop.LoopClosedException;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.Resolvers;
import io.phaseloop.Settled;
import io.phaseloop.internal.Failures;
import io.phaseloop.spi.Aborts;
import io.phaseloop.spi.CloseNotice;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Waits for whichever comes first of an event, an error, an abort and the cut. Loop thread only. */
final class NextEvent<T extends @Nullable Object> implements CloseNotice {
    private final Resolvers<T> resolvers;
    private final List<Registration> listeners = new ArrayList<>(4);

    private NextEvent(Resolvers<T> resolvers) {
        this.resolvers = resolvers;
    }

    static <T extends @Nullable Object> Promise<T> of(
            EventEmitter emitter, Event<T> event, @Nullable AbortSignal signal) {
        Resolvers<T> result = emitter.loop().<T>withResolvers();
        if (signal != null && signal.aborted()) {
            result.reject(Aborts.failureFor(signal.reason()));
        } else {
            NextEvent<T> next = new NextEvent<>(emitter.loop().<T>withResolvers());
            next.listen(emitter, event, signal);
            // Node's is an async function that returns a promise, and the microtasks of that show in the order.
            result.adopt(next.resolvers.promise());
        }
        return result.promise();
    }

    /** In Node's order, which {@link EventEmitter#listenerAdded} can see. What that throws rejects the promise. */
    private void listen(EventEmitter emitter, Event<T> event, @Nullable AbortSignal signal) {
        // Like a sleep, a wait that begins after the cut does not fail, so that a retry loop cannot spin.
        if (!emitter.port().isCut()) {
            listeners.add(emitter.port().onClose(this));
        }
        try {
            listeners.add(emitter.once(event, value -> finish(Settled.fulfilled(value))));
            if (event != Event.ERROR) {
                listeners.add(emitter.once(Event.ERROR, error -> finish(Settled.rejected(error))));
            }
            if (signal != null) {
                listeners.add(signal.onAbort(reason -> finish(Settled.rejected(Aborts.failureFor(reason)))));
            }
        } catch (Throwable failure) {
            resolvers.reject(Failures.unlessFatal(failure));
        }
    }

    @Override
    public void cut(LoopClosedException why) {
        finish(Settled.rejected(why));
    }

    private void finish(Settled<T> outcome) {
        listeners.forEach(Registration::close);
        resolvers.settle(outcome);
    }
}
