package io.phaseloop.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.ActiveResource;
import io.phaseloop.LoopMetrics;
import io.phaseloop.PhaseLoop;
import io.phaseloop.diagnostics.Trace;
import io.phaseloop.diagnostics.TraceRecorder;
import io.phaseloop.examples.EndlessNextTick;
import io.phaseloop.examples.Printed;
import io.phaseloop.examples.TraceTheTour;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiagnosticsTest {
    @Test
    void recordATrace() throws Exception {
        List<String> table = Printed.by(() -> {
            // snippet
            TraceRecorder recorder = new TraceRecorder();
            PhaseLoop.builder().listener(recorder).run(loop -> {
                loop.setImmediate(() -> {
                    Trace.label("save");
                    loop.setTimeout(() -> Trace.label("retry"), 10);
                    loop.nextTick(() -> Trace.label("notify"));
                });
            });

            Trace trace = recorder.trace();
            System.out.println(trace);
            trace.saveHtml(Path.of("target/trace.html"));
            // end snippet
        });

        assertThat(table)
                .map(line -> line.substring(line.lastIndexOf(' ') + 1))
                .hasSize(5)
                .endsWith("save", "notify", "retry");
        assertThat(Path.of("target/trace.html")).content().contains("\"notify\"");
    }

    @Test
    void traceTheTour(@TempDir Path folder) throws Exception {
        Path page = folder.resolve("tour.html");

        List<String> printed = Printed.by(() -> TraceTheTour.main(new String[] {page.toString()}));

        assertThat(printed).hasSize(8).endsWith("Saved " + page);
        assertThat(printed.get(4)).containsSubsequence("nextTick", "#3", "Tour.java:", "queued by the microtask");
        assertThat(page).content().contains("queued by the microtask");
    }

    @Test
    void askWhatKeepsALoopAlive() throws Exception {
        try (PhaseLoop loop = PhaseLoop.start()) {
            loop.execute(() -> loop.setInterval(() -> {}, 500));

            // snippet
            List<ActiveResource> resources = loop.call(loop::activeResources).get();
            // end snippet

            assertThat(resources).map(ActiveResource::toString).containsExactly("interval of 500 ms");
        }
    }

    @Test
    void readMetrics() throws Exception {
        try (PhaseLoop loop = PhaseLoop.start()) {
            loop.submit(() -> loop.sleep(1)).get();

            // snippet
            LoopMetrics metrics = loop.metrics();
            double busyShare = metrics.utilization();
            // end snippet

            assertThat(busyShare).isPositive().isLessThanOrEqualTo(1);
        }
    }

    @Test
    @Tag("thorough")
    void endlessNextTickGetsItsWarningAndTheCureNone() throws Exception {
        List<String> warnings = new CopyOnWriteArrayList<>();
        Logger logger = Logger.getLogger("io.phaseloop");
        logger.setFilter(record -> warnings.add(record.getMessage()));
        try {
            assertThat(Printed.by(() -> EndlessNextTick.main(new String[0])))
                    .containsExactly(
                            "With nextTick, the 10 ms timer had not fired after 4 s.",
                            "With setImmediate, the 10 ms timer fired.");
        } finally {
            logger.setFilter(null);
        }

        assertThat(warnings).singleElement().asString().contains("\"starved\"", "a nextTick chain", "waitWithNextTick");
    }
}
