package io.phaseloop.spring;

import io.phaseloop.PhaseLoop;
import java.util.List;

/**
 * A bean with all of the application's loops: as many as {@code phaseloop.count} says, or else the application's own
 * {@link PhaseLoop} beans. Any thread may use it.
 *
 * @param all the loops, of which there is at least one
 */
public record PhaseLoops(List<PhaseLoop> all) {
    /** Copies the list. */
    public PhaseLoops {
        all = List.copyOf(all);
        if (all.isEmpty()) {
            throw new IllegalArgumentException("PhaseLoops was given no loop. Pass at least one.");
        }
    }

    /** The loop that is running the caller, as a request's is when WebFlux runs on the loops. Elsewhere, the first. */
    public PhaseLoop nearest() {
        for (PhaseLoop loop : all) {
            if (loop.inLoop()) {
                return loop;
            }
        }
        return all.get(0);
    }
}
