package io.phaseloop.weaver.random;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * What Node printed for each random program. After a line that names the format, line n is for seed n: a hash of the
 * JavaScript, then the trace.
 */
final class Recording {
    private static final String FORMAT = "traces 1";
    private static final Path FOLDER = Path.of("src/test/resources/random");
    private static final String FILE = "traces.txt.gz";

    private final List<String> lines;

    private Recording(List<String> lines) {
        this.lines = lines;
    }

    static Recording stored() throws IOException {
        try (InputStream in = new GZIPInputStream(Recording.class.getResourceAsStream("/random/" + FILE))) {
            List<String> lines = new String(in.readAllBytes(), UTF_8).lines().toList();
            if (!lines.get(0).equals(FORMAT)) {
                throw new IOException(FILE + " is not in the format \"" + FORMAT + "\". Record it again.");
            }
            return new Recording(lines);
        }
    }

    /** Runs seeds 1 to {@code count} on Node, and stores the traces in the module's sources. */
    static Recording record(String node, int count) throws IOException, InterruptedException {
        List<RandomProgram> programs =
                IntStream.rangeClosed(1, count).mapToObj(RandomProgram::of).toList();
        Process process = new ProcessBuilder(node, FOLDER.resolve("script.js").toString())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try (OutputStream in = process.getOutputStream()) {
            in.write(programs.stream()
                    .map(program -> quote(program.text().js()))
                    .collect(joining(",", "[", "]"))
                    .getBytes(UTF_8));
        }
        List<String> traces = process.inputReader(UTF_8).lines().toList();
        if (process.waitFor() != 0 || traces.size() != count) {
            throw new IOException("Node failed after " + traces.size() + " of " + count + " programs.");
        }
        String text = IntStream.range(0, count)
                .mapToObj(i -> hash(programs.get(i)) + traces.get(i))
                .collect(joining("\n", FORMAT + "\n", "\n"));
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(FOLDER.resolve(FILE)))) {
            out.write(text.getBytes(UTF_8));
        }
        return new Recording(text.lines().toList());
    }

    int size() {
        return lines.size() - 1;
    }

    String traceOf(int seed, RandomProgram program) {
        String hash = hash(program);
        if (!lines.get(seed).startsWith(hash)) {
            throw new AssertionError(program.name() + " has changed since it was recorded. Run this test with"
                    + " -Dphaseloop.node=/path/to/node to record it again.");
        }
        return lines.get(seed).substring(hash.length());
    }

    private static String hash(RandomProgram program) {
        return Integer.toHexString(program.text().js().hashCode()) + " ";
    }

    private static String quote(String text) {
        return '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }
}
