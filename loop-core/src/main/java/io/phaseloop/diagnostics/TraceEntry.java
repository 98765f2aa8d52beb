package io.phaseloop.diagnostics;

import io.phaseloop.Origin;
import io.phaseloop.Phase;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One run of one callback in a {@link Trace}. Any thread may read it.
 *
 * @param serial its place among the loop's callbacks, from 1
 * @param iteration the loop's iteration, or 0 before the first
 * @param phase where it ran
 * @param time when it began, counted on the loop's clock from the creation of the loop
 * @param duration how long it ran, or null if it was still running when the trace was taken
 * @param label what it passed to {@link Trace#label}, if anything
 * @param origin the method, the line and the callback that scheduled it
 */
public record TraceEntry(
        long serial,
        long iteration,
        Phase phase,
        Duration time,
        @Nullable Duration duration,
        @Nullable String label,
        Origin origin) {}
