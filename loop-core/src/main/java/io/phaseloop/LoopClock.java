package io.phaseloop;

import io.phaseloop.internal.Nanos;
import io.phaseloop.internal.run.Time;

/** A loop's time: the {@link #system()} clock or a {@link VirtualClock}. Any thread may read it. */
public abstract sealed class LoopClock permits LoopClock.SystemClock, VirtualClock {
    LoopClock() {}

    /** Real time, the default. */
    public static LoopClock system() {
        return SystemClock.INSTANCE;
    }

    /** Monotonic nanoseconds, never negative. Timers follow this time alone. */
    public abstract long nanoTime();

    /** Milliseconds since 1970, for timestamps. On the system clock this can jump. */
    public abstract long currentTimeMillis();

    abstract Time time();

    static final class SystemClock extends LoopClock {
        private static final SystemClock INSTANCE = new SystemClock();

        @Override
        public long nanoTime() {
            return Nanos.now();
        }

        @Override
        public long currentTimeMillis() {
            return System.currentTimeMillis();
        }

        @Override
        Time time() {
            return Time.REAL;
        }
    }
}
