package io.phaseloop.events;

import io.phaseloop.AbortException;
import io.phaseloop.AbortSignal;
import io.phaseloop.Registration;
import io.phaseloop.async.AsyncIterator;
import io.phaseloop.async.PushIterator;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values of one event, until an error, an abort or the emitter's close. Loop thread only. */
final class EventIterator<T extends @Nullable Object> extends PushIterator<T> {
    private final List<Registration> listeners = new ArrayList<>();

    private EventIterator(EventEmitter emitter) {
        super(emitter.loop());
    }

    static <T extends @Nullable Object> AsyncIterator<T> of(
            EventEmitter emitter, Event<T> event, @Nullable AbortSignal signal) {
        if (signal != null && signal.aborted()) {
            throw new AbortException(signal.reason());
        }
        EventIterator<T> iterator = new EventIterator<>(emitter);
        iterator.listen(emitter, event, signal);
        return iterator;
    }

    private void listen(EventEmitter emitter, Event<T> event, @Nullable AbortSignal signal) {
        listeners.add(emitter.on(event, this::push));
        if (event != Event.ERROR) {
            listeners.add(emitter.on(Event.ERROR, this::end));
        }
        listeners.add(emitter.on(Event.CLOSE, nothing -> end(null)));
        if (signal != null) {
            listeners.add(signal.onAbort(reason -> end(new AbortException(reason))));
        }
    }

    @Override
    protected void detach() {
        listeners.forEach(Registration::close);
    }
}
