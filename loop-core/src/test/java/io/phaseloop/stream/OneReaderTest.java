package io.phaseloop.stream;

import static io.phaseloop.fs.LoopFiles.createReadStream;
import static io.phaseloop.fs.LoopFiles.createWriteStream;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.PhaseLoop;
import io.phaseloop.async.AsyncIterable;
import io.phaseloop.async.AsyncIterator;
import io.phaseloop.fs.FileWriteStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** No reader of a stream gets a part of its data and takes that for the whole. */
class OneReaderTest {
    private final List<String> lines = new ArrayList<>();
    private Path in;
    private Path out;

    @BeforeEach
    void createFile(@TempDir Path folder) throws IOException {
        in = Files.writeString(folder.resolve("in"), "a\nb\nc\nd\n");
        out = folder.resolve("out");
    }

    @Test
    void aReaderOfLinesKeepsOutAllOthersAndGetsEverything() {
        PhaseLoop.run(loop -> {
            ByteStream stream = createReadStream(loop, in, 4);
            AsyncIterator<String> first = Streams.lines(stream).asyncIterator();
            assertOthersAreRefused(stream);
            Values.forEach(first, lines::add);
        });
        assertThat(lines).containsExactly("a", "b", "c", "d");
    }

    @Test
    void aReaderThatWaitsForAChunkKeepsOutAllOthers() {
        PhaseLoop.run(loop -> {
            ByteStream stream = createReadStream(loop, in, 4);
            Values.forEach(stream, chunk -> lines.add(chunk.length + " bytes"));
            assertOthersAreRefused(stream);
        });
        assertThat(lines).containsExactly("4 bytes", "4 bytes");
    }

    @Test
    void aPipelineKeepsOutOthersEvenBetweenItsReads() {
        PhaseLoop.run(loop -> {
            ByteStream stream = createReadStream(loop, in, 4);
            Streams.pipeline(stream, createWriteStream(loop, out));
            stream.on(ByteStream.END, none -> assertRefused(stream::asyncIterator));
        });
        assertThat(out).hasSameBinaryContentAs(in);
    }

    @Test
    void linesThatFollowAHeaderNeedTheSameIterator() {
        PhaseLoop.run(loop -> {
            AsyncIterable<String> source = Streams.lines(createReadStream(loop, in, 4));
            AsyncIterator<String> iterator = source.asyncIterator();
            iterator.next().thenCompose(header -> {
                assertRefused(source::asyncIterator);
                return Values.forEach(iterator, lines::add);
            });
        });
        assertThat(lines).containsExactly("b", "c", "d");
    }

    @Test
    void aReaderOfChunksMayHandOverTheRest() {
        PhaseLoop.run(loop -> {
            ByteStream stream = createReadStream(loop, in, 4);
            stream.asyncIterator().next().thenCompose(first -> Streams.pipeline(stream, createWriteStream(loop, out)));
        });
        assertThat(out).hasContent("c\nd\n");
    }

    @Test
    void aStreamThatWasLeftEarlyFailsItsNextReader() {
        assertThatThrownBy(() -> PhaseLoop.run(loop -> {
                    ByteStream stream = createReadStream(loop, in, 4);
                    stream.asyncIterator().close().thenCompose(left -> Values.forEach(stream, chunk -> {}));
                }))
                .hasMessageContaining("destroyed before the end of its data");
    }

    @Test
    void aStreamThatHasFailedFailsItsNextReaderToo() {
        assertThatThrownBy(() -> PhaseLoop.run(loop -> {
                    ByteStream stream = createReadStream(loop, out);
                    Values.forEach(stream, chunk -> {}).catchingCompose(first -> Values.forEach(stream, chunk -> {}));
                }))
                .isInstanceOf(NoSuchFileException.class);
    }

    private void assertOthersAreRefused(ByteStream stream) {
        assertRefused(Streams.lines(stream)::asyncIterator);
        assertRefused(Streams.text(stream)::asyncIterator);
        assertRefused(stream::asyncIterator);
        try (FileWriteStream sink = createWriteStream(stream.loop(), out)) {
            assertRefused(() -> Streams.pipeline(stream, sink));
            assertRefused(() -> Streams.pipeline(stream, Streams::lines, sink));
        }
    }

    private static void assertRefused(ThrowingCallable reading) {
        assertThatIllegalStateException().isThrownBy(reading).withMessageContaining("already has a reader");
    }
}
