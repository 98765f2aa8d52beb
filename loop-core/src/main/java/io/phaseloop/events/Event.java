package io.phaseloop.events;

import static io.phaseloop.internal.Checks.required;

import org.jspecify.annotations.Nullable;

/**
 * A kind of event, and the type of its value. Keep each in a constant: two are the same only if they are one object.
 * Any thread may use it.
 *
 * @param <T> the value that listeners get, or {@code Void} for none
 */
@SuppressWarnings("UnusedTypeParameter") // It ties the types of emit() and on() together.
public final class Event<T extends @Nullable Object> {
    /** Node's {@code error}: emitting it with no listener throws the value. */
    public static final Event<Throwable> ERROR = named("error");

    /** Node's {@code close}, which servers and streams share. */
    public static final Event<@Nullable Void> CLOSE = named("close");

    private final String name;

    private Event(String name) {
        this.name = name;
    }

    /** A new kind of event. The name is for messages. */
    public static <T extends @Nullable Object> Event<T> named(String name) {
        return new Event<>(required(name, "Event.named", "name"));
    }

    @Override
    public String toString() {
        return name;
    }
}
