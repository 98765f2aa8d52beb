package io.phaseloop.spi;

import java.util.concurrent.atomic.AtomicLong;

/**
 * How many values a subscriber has requested and not yet had. A sum of {@link Long#MAX_VALUE} or more is unbounded for
 * good. Any thread may add, and one at a time may take.
 */
public final class Demand {
    private static final long UNBOUNDED = Long.MAX_VALUE;

    private final AtomicLong outstanding = new AtomicLong();

    /** No demand. */
    public Demand() {}

    /** Adds a positive request. Returns whether there was no demand before it. */
    public boolean add(long count) {
        return outstanding.getAndAccumulate(count, (had, more) -> had + more < 0 ? UNBOUNDED : had + more) == 0;
    }

    /** Takes up to {@code most}, and returns how many that was. */
    public int take(int most) {
        long had = outstanding.get();
        int taken = (int) Math.min(had, most);
        if (had != UNBOUNDED && taken > 0) {
            outstanding.accumulateAndGet(taken, (now, fewer) -> now == UNBOUNDED ? now : now - fewer);
        }
        return taken;
    }

    /** What is left to take. */
    public long outstanding() {
        return outstanding.get();
    }
}
