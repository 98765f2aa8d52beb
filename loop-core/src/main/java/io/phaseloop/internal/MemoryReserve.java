package io.phaseloop.internal;

import org.jspecify.annotations.Nullable;

/** A sliver of the heap, shared by all loops, with which one that has run out of memory can still tell its waiters. */
public final class MemoryReserve {
    /** G1 allocates only in a wholly free region, of which it has at most this many. */
    private static final long REGIONS_PER_HEAP = 2048;

    private static final long FEWEST_BYTES = 768 << 10;
    private static final long MOST_BYTES = 16 << 20;

    private static final ThreadLocal<@Nullable Boolean> SURVIVES = new ThreadLocal<>();

    private static volatile byte @Nullable [] reserve;

    private MemoryReserve() {}

    public static void fill() {
        if (reserve == null) {
            reserve = newReserve();
        }
    }

    /** From now on, a user's callback that runs out of memory on this thread fails only its own piece of work. */
    public static void surviveOnThisThread() {
        SURVIVES.set(true);
    }

    /** Not if the loop's machinery ran out. Most such errors have no trace, and then the heap must have room again. */
    static boolean isSurvivable(OutOfMemoryError error) {
        try {
            if (SURVIVES.get() == null) {
                return false;
            }
            for (StackTraceElement frame : error.getStackTrace()) {
                if (!Object.class.getModule().getName().equals(frame.getModuleName())) {
                    return !frame.getClassName().startsWith(MemoryReserve.class.getPackageName());
                }
            }
            reserve = newReserve();
            return true;
        } catch (OutOfMemoryError stillFull) {
            return false;
        }
    }

    private static byte[] newReserve() {
        long region = Runtime.getRuntime().maxMemory() / REGIONS_PER_HEAP;
        return new byte[(int) Math.max(FEWEST_BYTES, Math.min(region, MOST_BYTES))];
    }

    /** Does without {@link Failures}, since loading a class takes memory. */
    public static void releaseFor(Throwable failure) {
        if (failure instanceof OutOfMemoryError) {
            reserve = null;
        }
    }
}
