package io.phaseloop;

/**
 * One run of one callback, as a {@link LoopListener} sees it. Any thread may read it.
 *
 * @param serial its place among the loop's callbacks, from 1
 * @param iteration the loop's iteration, or 0 before the first
 * @param phase where it runs
 * @param startNanos when it began, on the loop's clock
 * @param origin how it was scheduled
 */
public record CallbackRun(long serial, long iteration, Phase phase, long startNanos, Origin origin) {}
