package io.phaseloop.internal.bridge;

import io.phaseloop.AbortSignal;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Settled;
import org.jspecify.annotations.Nullable;

/** What bridges may do with a loop's promises and signals, and applications may not. */
public interface PromiseAccess {
    /** Any thread. */
    PhaseLoop loop();

    /** Loop thread only. The outcome of a settled promise, which now counts as handled. Null while it is pending. */
    <T extends @Nullable Object> @Nullable Settled<T> claimOutcome(Promise<T> promise);

    /** Any thread, once the loop has ended in good order and so no longer touches its promises. Null if pending. */
    <T extends @Nullable Object> @Nullable Settled<T> lastOutcome(Promise<T> promise);

    /** Throws unless a function has returned a promise of this loop. */
    void checkReturned(@Nullable Promise<?> promise);

    /** Any thread. Aborts the signal even if the loop has ended. */
    void abort(AbortSignal signal, Throwable reason);
}
