package io.phaseloop.test;

import io.phaseloop.Phase;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * Where code runs: in a callback of some phase, or in one of the jobs that are drained after it.
 *
 * @param phase that of the callback
 * @param queue {@link Phase#NEXT_TICK} or {@link Phase#MICROTASK} for a job, and otherwise the phase again
 * @param ticks how many nextTicks of this drain have begun
 * @param microtasks how many of its microtasks have begun
 */
record Place(Phase phase, Phase queue, int ticks, int microtasks) {
    /** Such as {@code 2 microtasks late}. */
    String comparedTo(Place expected) {
        if (phase != expected.phase) {
            return "in the wrong phase";
        }
        List<String> parts = new ArrayList<>();
        describe(ticks - expected.ticks, "nextTick", parts);
        describe(microtasks - expected.microtasks, "microtask", parts);
        return parts.isEmpty() ? "from the wrong queue" : String.join(" and ", parts);
    }

    /** How many jobs later this is, or earlier if negative. */
    int jobsAfter(Place other) {
        return ticks + microtasks - other.ticks - other.microtasks;
    }

    private static void describe(int lateness, String job, List<String> parts) {
        if (lateness != 0) {
            parts.add(plural(Math.abs(lateness), job) + (lateness > 0 ? " late" : " early"));
        }
    }

    private static String plural(int count, String job) {
        return count + " " + job + (count == 1 ? "" : "s");
    }

    @Override
    public String toString() {
        String callback = phase == Phase.MAIN ? "main" : "a " + phase.name().toLowerCase(Locale.ROOT) + " callback";
        return switch (queue) {
            case NEXT_TICK -> "nextTick " + ticks + " after " + callback + behind(microtasks, "microtask");
            case MICROTASK -> "microtask " + microtasks + " after " + callback + behind(ticks, "nextTick");
            default -> callback;
        };
    }

    private static String behind(int others, String job) {
        return others == 0 ? "" : ", behind " + plural(others, job);
    }
}
