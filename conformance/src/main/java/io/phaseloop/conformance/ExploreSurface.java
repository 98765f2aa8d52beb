package io.phaseloop.conformance;

import io.phaseloop.test.Order;
import io.phaseloop.test.RaceExplorer;
import io.phaseloop.test.Scenario;
import java.util.List;

/** Lists every order that a program can take with 1 ms of stall in total, as the race explorer finds them. */
public final class ExploreSurface {
    /** A program forks once for each reading of the clock, so its timings are few enough to try them all. */
    static final RaceExplorer EXPLORER = new RaceExplorer().stallMillis(1).maxRuns(Integer.MAX_VALUE);

    private ExploreSurface() {}

    public static List<List<String>> replay(Program program) {
        try {
            return EXPLORER.explore(scenario(program)).orders().stream()
                    .map(Order::labels)
                    .toList();
        } catch (AssertionError failedRun) {
            throw new IllegalArgumentException(failedRun.getMessage(), failedRun);
        }
    }

    static Scenario scenario(Program program) {
        return (driver, log) -> {
            Interpreter interpreter = new Interpreter(driver.clock());
            interpreter.start(program, new CoreSurface(interpreter));
            driver.runUntilIdle();
            withoutTimes(interpreter.finish()).forEach(log::record);
        };
    }

    static List<String> withoutTimes(List<String> trace) {
        return trace.stream()
                .map(entry -> entry.substring(0, entry.lastIndexOf('@')))
                .toList();
    }
}
