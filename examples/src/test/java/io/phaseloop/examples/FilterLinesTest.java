package io.phaseloop.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilterLinesTest {
    private static final String KEPT = "ERROR the café is closed, and the queue outside goes round the corner";
    private static final String DROPPED = "INFO all is well, as it was a moment ago and will be a moment from now";

    @TempDir
    Path folder;

    @Test
    void aFileLargerThanTheHeapIsFiltered() throws Exception {
        filterInOwnJvm(48L << 20, "-Xmx16m");
    }

    @Test
    @Tag("thorough")
    void aGibibyteIsFilteredIn64Megabytes() throws Exception {
        filterInOwnJvm(1L << 30, "-Xmx64m");
    }

    @Test
    void aMissingFileIsThrown() {
        assertThatThrownBy(() -> FilterLines.filter("x", folder.resolve("missing"), folder.resolve("to")))
                .isInstanceOf(NoSuchFileException.class);
    }

    private void filterInOwnJvm(long bytes, String heap) throws Exception {
        Path from = folder.resolve("from");
        Path to = folder.resolve("to");
        byte[] block = (KEPT + "\n" + DROPPED + "\r\n").repeat(1000).getBytes(UTF_8);
        long blocks = bytes / block.length + 1;
        try (OutputStream file = Files.newOutputStream(from)) {
            for (long i = 0; i < blocks; i++) {
                file.write(block);
            }
        }
        Path printed = folder.resolve("printed");
        Process child = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        heap,
                        "-cp",
                        System.getProperty("java.class.path"),
                        FilterLines.class.getName(),
                        "ERROR",
                        from.toString(),
                        to.toString())
                .redirectErrorStream(true)
                .redirectOutput(printed.toFile())
                .start();
        try {
            assertThat(child.waitFor()).as(Files.readString(printed)).isZero();
        } finally {
            child.destroyForcibly();
        }
        assertThat(to).hasSize(blocks * 1000 * (KEPT.getBytes(UTF_8).length + 1));
        try (Stream<String> lines = Files.lines(to)) {
            assertThat(lines.allMatch(KEPT::equals)).isTrue();
        }
    }
}
