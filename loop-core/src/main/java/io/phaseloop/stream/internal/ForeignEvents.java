package io.phaseloop.stream.internal;

import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import java.util.List;

/** The events of other kinds of emitter, for which a listener would compile and never be called. */
public final class ForeignEvents {
    private final String owner;
    private final List<Event<?>> events;

    public ForeignEvents(String owner, Event<?>... events) {
        this.owner = owner;
        this.events = List.of(events);
    }

    public void refuse(EventEmitter emitter, Event<?> event) {
        if (events.contains(event)) {
            throw new IllegalArgumentException(
                    "The " + emitter + " never emits \"" + event + "\". Listen for that on " + owner + ".");
        }
    }
}
