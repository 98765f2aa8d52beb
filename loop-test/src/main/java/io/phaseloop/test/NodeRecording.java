package io.phaseloop.test;

import static io.phaseloop.spi.Arguments.required;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code phaseloop-mark.cjs} saw a Node program do: each of its marks, with the phase and the place among the
 * nextTicks and microtasks. {@link RaceExplorer#assertMatches} holds a port to it. The script is at the root of this jar.
 * Immutable, so any thread may use it.
 */
public final class NodeRecording {
    final String name;
    final List<Mark> marks;

    private NodeRecording(String name, List<Mark> marks) {
        this.name = name;
        this.marks = marks;
    }

    private NodeRecording(String name, byte[] content) {
        this.name = name;
        try {
            this.marks = new RecordingParser(name)
                    .parse(UTF_8.newDecoder().decode(ByteBuffer.wrap(content)).toString());
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException(
                    name + " is not UTF-8, or is cut short within a character. Save it as UTF-8, or record it again.",
                    e);
        }
    }

    /**
     * Reads a file.
     *
     * @throws IllegalArgumentException if it is not a whole recording, of a version that this kit knows
     * @throws UncheckedIOException if it cannot be read
     */
    public static NodeRecording read(Path file) {
        try {
            return new NodeRecording(required(file, "read", "file").toString(), Files.readAllBytes(file));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the recording " + file.toAbsolutePath() + ": " + e, e);
        }
    }

    /** Like {@link #read}, for a resource on the class path, such as {@code originals/loader.recording}. */
    public static NodeRecording resource(String name) {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        try (InputStream content = loader.getResourceAsStream(required(name, "resource", "name"))) {
            if (content == null) {
                throw new IllegalArgumentException("The class path has no resource " + name
                        + ". Give its path from the root of the test resources, with no slash before it.");
            }
            return new NodeRecording(name, content.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the recording " + name + ": " + e, e);
        }
    }

    /** The labels, in Node's order. */
    public List<String> labels() {
        return marks.stream().map(Mark::label).toList();
    }

    /** The same marks with only their order, for a port that does not mean to take the same number of jobs. */
    public NodeRecording orderOnly() {
        return new NodeRecording(
                name, marks.stream().map(mark -> new Mark(mark.label, null)).toList());
    }

    @Override
    public String toString() {
        return name + " " + marks;
    }

    /** It has no place if Node's own jobs were among those of its drain. */
    record Mark(String label, @Nullable Place place) {
        @Override
        public String toString() {
            return Step.step(label) + (place == null ? "" : " in " + place);
        }
    }
}
