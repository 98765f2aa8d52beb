package io.phaseloop.test;

import io.phaseloop.Origin;
import io.phaseloop.PhaseLoop;
import io.phaseloop.VirtualClock.Reading;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts a run's detours into words. Loop thread only. */
final class Story {
    static final String PLAINEST = "no time passed unasked, and any offloaded work finished promptly and in order";

    private final List<String> clauses = new ArrayList<>();
    private String lastMoment = "the start";

    /** The latest call, if the clock has not been read since. A timer's call comes just before its reading. */
    private @Nullable Origin freshCall;

    /** The stall at the reading for a scheduler's delay, whose call comes just after. */
    private int delayStall = -1;

    void called(Origin origin) {
        freshCall = origin;
        if (delayStall >= 0) {
            reach(Sites.describe(origin), delayStall);
            delayStall = -1;
        }
    }

    void clockRead(Reading reading, int stallMillis) {
        switch (reading) {
            case DELAY_START -> delayStall = stallMillis;
            case TIMER_START -> reach(freshCall == null ? "a timer's restart" : lastCall(), stallMillis);
            case TIMERS_PHASE -> reach("the timers phase" + ofIteration(), stallMillis);
        }
    }

    void forgetCall() {
        freshCall = null;
    }

    void pollWaits() {
        lastMoment = "the end of the poll phase's wait";
    }

    String lastCall() {
        return freshCall == null ? "a completion" : Sites.describe(freshCall);
    }

    void stillRunning(List<HeldWork> work, long sleepMillis) {
        if (!work.isEmpty()) {
            add(work.stream().map(HeldWork::toString).collect(Collectors.joining(" and "))
                    + (sleepMillis > 0
                            ? " outlasted a wait of " + sleepMillis + " ms for a timer"
                            : " outlasted the poll phase" + ofIteration()));
        }
    }

    void finishedAtLast(HeldWork work, long millis) {
        add(work + " finished after the timers of " + millis + " ms");
    }

    void add(String clause) {
        clauses.add(clause);
    }

    private void reach(String moment, int stallMillis) {
        if (stallMillis > 0) {
            add(stallMillis + " ms passed between " + lastMoment + " and " + moment);
        }
        lastMoment = moment;
        freshCall = null;
    }

    private static String ofIteration() {
        long iteration = PhaseLoop.current().metrics().iterations();
        return iteration == 0 ? "" : " of iteration " + iteration;
    }

    @Override
    public String toString() {
        return clauses.isEmpty() ? PLAINEST : String.join("; ", clauses);
    }
}
