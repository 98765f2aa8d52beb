package io.phaseloop;

import io.phaseloop.internal.CallSites;
import org.jspecify.annotations.Nullable;

/**
 * One thing that keeps a loop alive, from {@link PhaseLoop#activeResources()}. Any thread may read it.
 *
 * @param description what it is, such as {@code interval of 500 ms}
 * @param site the user's line that created it, known only on a loop with a {@link LoopListener}
 */
public record ActiveResource(String description, @Nullable StackTraceElement site) {
    @Override
    public String toString() {
        return site == null ? description : description + ", created at " + CallSites.describe(site);
    }
}
