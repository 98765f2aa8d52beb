package io.phaseloop.events;

import io.phaseloop.AbortSignal;
import io.phaseloop.LoopClosedException;
import io.phaseloop.Registration;
import io.phaseloop.async.AsyncIterator;
import io.phaseloop.async.PushIterator;
import io.phaseloop.internal.Failures;
import io.phaseloop.spi.Aborts;
import io.phaseloop.spi.CloseNotice;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of one event, until an error, an abort, or the close of the emitter or the loop. Loop thread only. */
final class EventIterator<T extends @Nullable Object> extends PushIterator<T> implements CloseNotice {
    private final List<Registration> listeners = new ArrayList<>();

    private EventIterator(EventEmitter emitter) {
        super(emitter.loop());
    }

    static <T extends @Nullable Object> AsyncIterator<T> of(
            EventEmitter emitter, Event<T> event, @Nullable AbortSignal signal) {
        if (signal != null && signal.aborted()) {
            throw Failures.rethrow(Aborts.failureFor(signal.reason()));
        }
        EventIterator<T> iterator = new EventIterator<>(emitter);
        iterator.listen(emitter, event, signal);
        return iterator;
    }

    private void listen(EventEmitter emitter, Event<T> event, @Nullable AbortSignal signal) {
        listeners.add(emitter.on(event, this::push));
        // As with once(), a wait that begins after the cut does not fail, so that a retry loop cannot spin.
        if (!emitter.port().isCut()) {
            listeners.add(emitter.port().onClose(this));
        }
        if (event != Event.ERROR) {
            listeners.add(emitter.on(Event.ERROR, this::end));
        }
        listeners.add(emitter.on(Event.CLOSE, nothing -> end(null)));
        if (signal != null) {
            listeners.add(signal.onAbort(reason -> end(Aborts.failureFor(reason))));
        }
    }

    @Override
    public void cut(LoopClosedException why) {
        end(why);
    }

    @Override
    protected void detach() {
        listeners.forEach(Registration::close);
    }
}
