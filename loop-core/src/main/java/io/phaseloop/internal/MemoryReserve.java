package io.phaseloop.internal;

import org.jspecify.annotations.Nullable;

/** A sliver of the heap, shared by all loops, with which one that has run out of memory can still tell its waiters. */
public final class MemoryReserve {
    /** G1 allocates only in a wholly free region, of which it has at most this many. */
    private static final long REGIONS_PER_HEAP = 2048;

    private static final long FEWEST_BYTES = 768 << 10;
    private static final long MOST_BYTES = 16 << 20;

    private static volatile byte @Nullable [] reserve;

    private MemoryReserve() {}

    public static void fill() {
        if (reserve == null) {
            long region = Runtime.getRuntime().maxMemory() / REGIONS_PER_HEAP;
            reserve = new byte[(int) Math.max(FEWEST_BYTES, Math.min(region, MOST_BYTES))];
        }
    }

    /** Does without {@link Failures}, since loading a class takes memory. */
    public static void releaseFor(Throwable failure) {
        if (failure instanceof OutOfMemoryError) {
            reserve = null;
        }
    }
}
