package io.phaseloop.internal;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/** A count with a cache line to itself, so that a thread that writes it often slows no reader of its neighbours. */
public final class PaddedCounter {
    private static final VarHandle SLOTS = MethodHandles.arrayElementVarHandle(int[].class);
    private static final int MIDDLE = 15;

    private final int[] slots = new int[2 * MIDDLE + 1];

    public int get() {
        return (int) SLOTS.getVolatile(slots, MIDDLE);
    }

    public boolean compareAndSet(int expected, int value) {
        return SLOTS.compareAndSet(slots, MIDDLE, expected, value);
    }

    public int addAndGet(int change) {
        return (int) SLOTS.getAndAdd(slots, MIDDLE, change) + change;
    }

    /** For a count that only one thread uses. */
    public int addAndGetPlain(int change) {
        slots[MIDDLE] += change;
        return slots[MIDDLE];
    }
}
