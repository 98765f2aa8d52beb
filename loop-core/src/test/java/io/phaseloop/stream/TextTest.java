package io.phaseloop.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.async.AsyncIterable;
import io.phaseloop.async.AsyncIterator;
import io.phaseloop.fs.LoopFiles;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextTest {
    private static final List<String> PIECES = List.of("a", "bc", "é", "語", "😀", "\n", "\r", "\r\n", "\n\n");

    private final List<String> log = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16", "GB18030"})
    void whereChunksEndMakesNoDifference(String name) {
        Charset charset = Charset.forName(name);
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            StringBuilder text = new StringBuilder();
            random.ints(random.nextInt(12), 0, PIECES.size()).forEach(index -> text.append(PIECES.get(index)));
            List<byte[]> chunks = cut(text.toString().getBytes(charset), random);
            assertThat(read(Streams.lines(new Values<>(chunks), charset, 100)))
                    .isEqualTo(text.toString().lines().toList());
            assertThat(String.join("", read(Streams.text(new Values<>(chunks), charset))))
                    .isEqualTo(text.toString());
        }
    }

    @Test
    void bytesThatAreNoCharacterAreReplacedEvenAtTheEnd() {
        Values<byte[]> source = Values.of(new byte[] {'a', (byte) 0xff, 'b'}, new byte[] {(byte) 0xe2, (byte) 0x82});
        assertThat(read(Streams.text(source))).containsExactly("a\uFFFDb", "\uFFFD");
    }

    @Test
    void aLineOverTheLimitComesAfterTheOthersAndClosesTheSource() {
        Values<byte[]> source = Values.of(bytes("12345\n123"), bytes("456\nunread"));
        assertThatThrownBy(() -> PhaseLoop.run(loop -> Values.forEach(Streams.lines(source, UTF_8, 5), log::add)))
                .isInstanceOf(IOException.class)
                .hasMessageStartingWith("Line 2 is longer than 5 characters.");
        assertThat(log).containsExactly("12345");
        assertThat(source.closed).isTrue();
    }

    @Test
    void aLineWithoutEndFailsAtTheDefaultLimit() {
        byte[] chunk = new byte[64 * 1024];
        Values<byte[]> endless =
                new Values<>(Stream.generate(() -> chunk).limit(1000).toList());
        assertThatThrownBy(() -> read(Streams.lines(endless))).hasMessageContaining("1048576 characters");
        assertThat(endless.reads).isEqualTo(17);
    }

    @Test
    void aFailureOfTheSourceIsNotTakenForTheEndOfALine() {
        Values<byte[]> source = Values.of(bytes("whole\nhalf"), new IOException("broken"));
        assertThatThrownBy(() -> PhaseLoop.run(loop -> Values.forEach(Streams.lines(source), log::add)))
                .hasMessage("broken");
        assertThat(log).containsExactly("whole");
    }

    @Test
    void readersThatDoNotWaitForOneAnotherAreServedInOrder() {
        PhaseLoop.run(loop -> {
            AsyncIterator<String> lines = Streams.lines(Values.<byte[]>of(bytes("a\nb"), bytes("\nc")))
                    .asyncIterator();
            Promise.all(List.of(lines.next(), lines.next(), lines.next(), lines.next()))
                    .thenAccept(answers -> answers.forEach(next -> log.add(next.done() ? "end" : next.value())));
        });
        assertThat(log).containsExactly("a", "b", "c", "end");
    }

    @Test
    void leavingEarlyClosesTheFile(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("file"), "line\n".repeat(100_000));
        PhaseLoop.run(loop -> {
            ByteStream stream = LoopFiles.createReadStream(loop, file);
            stream.on(ByteStream.CLOSE, none -> log.add("closed early " + (stream.bytesRead() < 500_000)));
            AsyncIterator<String> lines = Streams.lines(stream).asyncIterator();
            lines.next()
                    .thenCompose(first -> lines.close())
                    .thenCompose(closed -> lines.next())
                    .thenAccept(next -> log.add("done " + next.done()));
        });
        assertThat(log).containsExactly("done true", "closed early true");
    }

    @Test
    void aLimitMustBePositive() {
        assertThatThrownBy(() -> Streams.lines(Values.of(), UTF_8, 0)).hasMessageContaining("limit of 0");
    }

    private static List<String> read(AsyncIterable<String> source) {
        List<String> pieces = new ArrayList<>();
        PhaseLoop.run(loop -> Values.forEach(source, pieces::add));
        return pieces;
    }

    private static List<byte[]> cut(byte[] data, Random random) {
        List<byte[]> chunks = new ArrayList<>();
        int from = 0;
        while (from < data.length) {
            int to = Math.min(data.length, from + random.nextInt(5));
            chunks.add(Arrays.copyOfRange(data, from, to));
            from = to;
        }
        return chunks;
    }

    private static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }
}
