package io.phaseloop.usage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectMethod;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.MethodSelector;
import org.junit.platform.testkit.engine.EngineExecutionResults;
import org.junit.platform.testkit.engine.EngineTestKit;
import org.junit.platform.testkit.engine.Events;

/** Runs tests that are meant to fail. They live in static nested classes, which the build does not run itself. */
final class Samples {
    private Samples() {}

    static EngineExecutionResults run(Class<?> samples, String name) {
        return EngineTestKit.engine("junit-jupiter")
                .selectors(select(samples, name))
                .execute();
    }

    static MethodSelector select(Class<?> samples, String name) {
        Method method = Arrays.stream(samples.getDeclaredMethods())
                .filter(candidate -> candidate.getName().equals(name))
                .findFirst()
                .orElseThrow();
        return selectMethod(samples, method);
    }

    static EngineTestKit.Builder inParallel() {
        return EngineTestKit.engine("junit-jupiter")
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "true")
                .configurationParameter("junit.jupiter.execution.parallel.mode.default", "concurrent")
                .configurationParameter("junit.jupiter.execution.parallel.config.strategy", "fixed")
                .configurationParameter("junit.jupiter.execution.parallel.config.fixed.parallelism", "4");
    }

    static void assertPasses(Class<?> samples, String name) {
        EngineExecutionResults results = run(samples, name);
        assertThat(failures(results.allEvents())).isEmpty();
        assertThat(results.testEvents().succeeded().count()).isPositive();
    }

    static List<Throwable> failures(Events events) {
        return events.failed()
                .map(event -> event.getRequiredPayload(TestExecutionResult.class)
                        .getThrowable()
                        .orElseThrow())
                .toList();
    }

    static Throwable failureOf(Class<?> samples, String name) {
        List<Throwable> failures = failures(run(samples, name).allEvents());
        assertThat(failures).hasSize(1);
        return failures.get(0);
    }

    /** The line after the caller's, as messages name it. */
    static String nextLine() {
        StackTraceElement caller = new Throwable().getStackTrace()[1];
        return caller.getFileName() + ":" + (caller.getLineNumber() + 1);
    }
}
