package io.phaseloop.spi;

import io.phaseloop.LoopClock;
import io.phaseloop.VirtualClock;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;

/** What a library's scheduler answers when it is asked the time. Any thread may ask. */
public final class Clocks {
    private Clocks() {}

    /** The time on a virtual clock. On the real one, the library's own answer, which its other schedulers share. */
    public static long now(LoopClock clock, TimeUnit unit, ToLongFunction<TimeUnit> realTime) {
        return clock instanceof VirtualClock
                ? unit.convert(clock.nanoTime(), TimeUnit.NANOSECONDS)
                : realTime.applyAsLong(unit);
    }
}
