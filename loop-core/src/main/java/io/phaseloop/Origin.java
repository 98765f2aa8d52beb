package io.phaseloop;

import org.jspecify.annotations.Nullable;

/**
 * How a callback came to be scheduled. Any thread may read it.
 *
 * @param kind the method that scheduled it, such as {@code setTimeout}
 * @param site the user's line that did. Where a library did so unasked, the line that subscribed or suspended, or else
 *     the site of the callback in which it did. Null if there is none of those
 * @param cause the {@link CallbackRun#serial() serial} of the callback that queued it, or 0 if that happened outside any
 */
public record Origin(String kind, @Nullable StackTraceElement site, long cause) {}
