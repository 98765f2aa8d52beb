package io.phaseloop.benchmarks;

import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.profile.GCProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.Options;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** One benchmark method with one set of parameters. Its cost is the median over the iterations. */
record Jmh(String method, String subject, int size) implements Measurement {
    @Override
    public Cost measure(Effort effort) throws RunnerException {
        Options options = new OptionsBuilder()
                .include(Pattern.quote(Jmh.class.getPackageName() + "." + method) + "$")
                .param("subject", subject)
                .param("size", Integer.toString(size))
                .mode(Mode.AverageTime)
                .timeUnit(TimeUnit.NANOSECONDS)
                .warmupIterations(effort.iterations())
                .warmupTime(TimeValue.milliseconds(effort.iterationMillis()))
                .measurementIterations(effort.iterations())
                .measurementTime(TimeValue.milliseconds(effort.iterationMillis()))
                .forks(effort.forks())
                .jvmArgs("-Xms2g", "-Xmx2g", "-XX:+AlwaysPreTouch")
                .addProfiler(GCProfiler.class)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build();
        List<IterationResult> iterations = new Runner(options)
                .runSingle().getBenchmarkResults().stream()
                        .flatMap(fork -> fork.getIterationResults().stream())
                        .toList();
        return new Cost(
                median(iterations, Jmh::nanos), median(iterations, result -> secondary(result, "gc.alloc.rate.norm")));
    }

    private static double nanos(IterationResult result) {
        double waited = secondary(result, "waitedNanos") / secondary(result, "operations");
        return result.getPrimaryResult().getScore() - (Double.isNaN(waited) ? 0 : waited);
    }

    private static double secondary(IterationResult result, String name) {
        var value = result.getSecondaryResults().get(name);
        return value == null ? Double.NaN : value.getScore();
    }

    private static double median(List<IterationResult> iterations, ToDoubleFunction<IterationResult> figure) {
        double[] sorted = iterations.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
    }
}
