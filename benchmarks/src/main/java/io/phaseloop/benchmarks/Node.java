package io.phaseloop.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** One workload of {@code node/workloads.js}. */
record Node(String workload, int size) implements Measurement {
    @Override
    public Cost measure(Effort effort) throws IOException {
        String seconds = Double.toString(effort.iterations() * effort.iterationMillis() / 1000.0);
        Process process = start("node/workloads.js", workload, Integer.toString(size), seconds, seconds);
        double nanos = Double.parseDouble(firstLine(process));
        process.onExit().join();
        return new Cost(nanos, Double.NaN);
    }

    static Process start(String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, System.getenv().getOrDefault("NODE", "node"));
        return new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    static String firstLine(Process process) throws IOException {
        String line = process.inputReader(UTF_8).readLine();
        if (line == null) {
            throw new IOException("Node printed nothing");
        }
        return line;
    }
}
