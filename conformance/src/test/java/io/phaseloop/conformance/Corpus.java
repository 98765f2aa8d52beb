package io.phaseloop.conformance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Function;
import java.util.zip.GZIPInputStream;

/** What real Node printed: the recorded programs, and the output of the small cases. */
public final class Corpus {
    private Corpus() {}

    public static List<Program> programs(String level) {
        return lines("/corpus/" + level + ".jsonl.gz").stream()
                .map(Program::parse)
                .toList();
    }

    public static void assertMatchesNode(String level, Function<Program, List<String>> surface) {
        List<Program> programs = programs(level);
        assertThat(programs).isNotEmpty();
        for (Program program : programs) {
            assertThat(surface.apply(program)).as(program.name()).isEqualTo(program.nodeTrace());
        }
    }

    /** The lines that {@code cases/NAME.js} prints. */
    public static List<String> nodeOutput(String name) {
        return lines("/cases/" + name + ".out");
    }

    public static List<String> lines(String resource) {
        try (InputStream raw = Corpus.class.getResourceAsStream(resource);
                InputStream in = resource.endsWith(".gz") ? new GZIPInputStream(raw) : raw) {
            return new String(in.readAllBytes(), UTF_8).lines().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
