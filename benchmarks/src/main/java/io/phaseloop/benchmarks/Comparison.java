package io.phaseloop.benchmarks;

import io.phaseloop.benchmarks.Measurement.Cost;
import java.util.Locale;

/** One line of the table: our side, a peer's, and the speed-up that we mean to reach. */
record Comparison(String workload, Measurement ours, String peer, Measurement theirs, double target) {
    /** Level with the peer: within the tenth by which runs differ. */
    static final double LEVEL = 0.9;

    static final String HEADER = """
            | Workload | Peer | Our ns/op | Their ns/op | Speed-up | Target | Our B/op |
            | --- | --- | ---: | ---: | ---: | --- | ---: |""";

    String line(Cost ourCost, Cost theirCost) {
        double speedUp = theirCost.nanos() / ourCost.nanos();
        String goal = target == LEVEL
                ? "level"
                : String.format(Locale.ROOT, "%.2fx", target).replaceAll("\\.?0+x", "x");
        return String.format(
                Locale.ROOT,
                "| %s | %s | %,.1f | %,.1f | %.2fx | %s | %,.0f |",
                workload,
                peer,
                ourCost.nanos(),
                theirCost.nanos(),
                speedUp,
                speedUp >= target ? goal : goal + " **short**",
                ourCost.bytes());
    }
}
