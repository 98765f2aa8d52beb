package io.phaseloop.benchmarks;

import static java.util.Objects.requireNonNull;

import io.phaseloop.benchmarks.Measurement.Cost;
import io.phaseloop.benchmarks.Measurement.Effort;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.openjdk.jmh.runner.RunnerException;

/** The program behind {@code benchmarks/run}. It measures the sides of each comparison one after the other. */
public final class Compare {
    private Compare() {}

    public static void main(String[] args) throws IOException, RunnerException {
        List<String> words = new ArrayList<>(List.of(args));
        Effort effort = words.remove("--quick") ? Effort.QUICK : Effort.FULL;
        List<Comparison> chosen = choose(String.join(" ", words));
        if (chosen.isEmpty()) {
            System.err.println("Usage: run [--quick] [FILTER]. No workload matches " + words + ". They are:");
            choose("").stream().map(Comparison::workload).distinct().forEach(System.err::println);
            System.exit(2);
        }
        System.out.printf(
                "Java %s, Node %s, %d cores, %s%n%n%s%n",
                Runtime.version(),
                Node.firstLine(Node.start("--version")),
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.arch"),
                Comparison.HEADER);
        Map<Measurement, Cost> costs = new HashMap<>();
        for (Comparison comparison : chosen) {
            for (Measurement side : List.of(comparison.ours(), comparison.theirs())) {
                if (!costs.containsKey(side)) {
                    costs.put(side, side.measure(effort));
                }
            }
            System.out.println(comparison.line(
                    requireNonNull(costs.get(comparison.ours())), requireNonNull(costs.get(comparison.theirs()))));
        }
    }

    static List<Comparison> choose(String filter) {
        Pattern pattern = Pattern.compile(filter, Pattern.CASE_INSENSITIVE);
        return Comparisons.all().stream()
                .filter(comparison -> pattern.matcher(comparison.workload()).find())
                .toList();
    }
}
