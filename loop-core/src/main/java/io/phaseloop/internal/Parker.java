package io.phaseloop.internal;

import java.util.concurrent.locks.LockSupport;

/** A way for one thread to sleep and for others to wake it. A wake-up that comes first cancels the next sleep. */
public interface Parker {
    /** Sleeps for at most {@code nanos}, which is positive and may be {@link Nanos#NEVER}. May return early. */
    void park(long nanos);

    void unpark();

    static Parker of(Thread thread) {
        return new Parker() {
            @Override
            public void park(long nanos) {
                if (nanos == Nanos.NEVER) {
                    LockSupport.park(this);
                } else {
                    LockSupport.parkNanos(this, nanos);
                }
            }

            @Override
            public void unpark() {
                LockSupport.unpark(thread);
            }
        };
    }
}
