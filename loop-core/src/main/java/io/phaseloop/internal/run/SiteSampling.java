package io.phaseloop.internal.run;

import java.util.HashMap;
import java.util.Map;

/**
 * Decides which calls are worth a walk of the stack. Each kind of call has its own allowance, so that a million promise
 * links do not cost the one timer after them its line. Loop thread only.
 */
final class SiteSampling {
    /** Prime, so that a short cycle of calls does not hide any of its members. */
    private static final int PERIOD = 1009;

    private final Map<String, long[]> counts = new HashMap<>();
    private int inFull = Integer.MAX_VALUE;
    private boolean skipped;

    void sampleAfter(int calls) {
        inFull = calls;
    }

    boolean takes(String kind) {
        if (inFull == Integer.MAX_VALUE) {
            return true;
        }
        long count = ++counts.computeIfAbsent(kind, first -> new long[1])[0];
        boolean taken = count <= inFull || count % PERIOD == 0;
        skipped |= !taken;
        return taken;
    }

    boolean hasSkipped() {
        return skipped;
    }
}
