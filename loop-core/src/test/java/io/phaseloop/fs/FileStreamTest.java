package io.phaseloop.fs;

import static io.phaseloop.stream.ByteStream.CLOSE;
import static io.phaseloop.stream.ByteStream.DATA;
import static io.phaseloop.stream.ByteStream.END;
import static io.phaseloop.stream.ByteStream.ERROR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.PhaseLoop;
import io.phaseloop.VirtualClock;
import io.phaseloop.events.Event;
import io.phaseloop.support.Waits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileStreamTest {
    private final List<String> log = new ArrayList<>();

    @TempDir
    Path folder;

    @Test
    void eachEventComesInItsPhase() throws Exception {
        Path file = file(5);
        PhaseLoop.run(loop -> watch(LoopFiles.createReadStream(loop, file, 3)));
        assertThat(log).containsExactly("data POLL", "data POLL", "end NEXT_TICK", "close NEXT_TICK");
    }

    @Test
    void aMissingFileIsOneErrorAndThenClose() {
        PhaseLoop.run(loop -> watch(LoopFiles.createReadStream(loop, folder.resolve("missing"))));
        assertThat(log).containsExactly("error NEXT_TICK", "close NEXT_TICK");
    }

    @Test
    void pausingStopsTheReadsAndResumingLosesNothing() throws Exception {
        Path file = file(1_000_000);
        AtomicInteger trips = new AtomicInteger();
        ByteArrayOutputStream received = new ByteArrayOutputStream();
        PhaseLoop.builder()
                .clock(new VirtualClock())
                .offloadExecutor(work -> {
                    trips.incrementAndGet();
                    work.run();
                })
                .run(loop -> {
                    FileStream stream = LoopFiles.createReadStream(loop, file);
                    stream.on(DATA, received::writeBytes);
                    stream.once(DATA, chunk -> stream.pause());
                    loop.setTimeout(
                            () -> {
                                log.add(received.size() + " bytes, " + trips + " trips, " + stream.isPaused());
                                stream.resume();
                            },
                            1000);
                });
        // One to open, one for the chunk that was emitted, and one for the chunk that is held.
        assertThat(log).containsExactly("65536 bytes, 3 trips, true");
        assertThat(file).hasBinaryContent(received.toByteArray());
    }

    @Test
    void aPauseOnTheLastChunkHoldsBackTheEnd() throws Exception {
        assertThat(eventsWithAPauseOnTheFirstChunk(file(2), 2))
                .containsExactly("data POLL", "resume", "end NEXT_TICK", "close NEXT_TICK");
    }

    @Test
    void aPausedStreamHoldsOneChunkOfAnySize() throws Exception {
        assertThat(eventsWithAPauseOnTheFirstChunk(file(6), 2))
                .containsExactly(
                        "data POLL", "resume", "data NEXT_TICK", "data POLL", "end NEXT_TICK", "close NEXT_TICK");
    }

    @Test
    void closingFromAListenerEndsTheData() throws Exception {
        Path file = file(100);
        PhaseLoop.run(loop -> {
            FileStream stream = watch(LoopFiles.createReadStream(loop, file, 1));
            stream.on(DATA, chunk -> stream.close());
        });
        assertThat(log).containsExactly("data POLL", "close NEXT_TICK");
    }

    @Test
    void closingTheLoopClosesAStreamThatIsStillOpening() throws Exception {
        Path file = file(100);
        PhaseLoop.run(loop -> {
            watch(LoopFiles.createReadStream(loop, file));
            loop.shutdownNow();
        });
        assertThat(log).containsExactly("close NEXT_TICK");
    }

    @Test
    void aStreamThatIsClosedAtOnceNeverOpensItsFile() {
        PhaseLoop.run(loop -> watch(LoopFiles.createReadStream(loop, folder.resolve("missing")))
                .close());
        assertThat(log).containsExactly("close CLOSE");
    }

    @Test
    void theLoopDoesNotKeepAStreamThatWasDropped() throws Exception {
        Path file = file(100);
        try (PhaseLoop loop = PhaseLoop.start()) {
            Waits.untilCollected(
                    "the reader",
                    Waits.onLoop(loop, () -> new WeakReference<>(LoopFiles.createReadStream(loop, file))));
            Waits.untilCollected(
                    "the writer",
                    Waits.onLoop(loop, () -> new WeakReference<>(LoopFiles.createWriteStream(loop, file))));
        }
    }

    @ParameterizedTest
    @CsvSource({"0, 0, 1", "3, 7, 5", "9, 9223372036854775807, 1", "10, 20, 0"})
    void startAndEndAreBothIncluded(int start, long end, int count) throws Exception {
        Path file = file(10);
        ByteArrayOutputStream received = new ByteArrayOutputStream();
        PhaseLoop.run(loop -> {
            FileStream stream = LoopFiles.createReadStream(loop, file, start, end, 2);
            stream.on(DATA, received::writeBytes);
            stream.on(END, none -> log.add("read " + stream.bytesRead()));
        });
        assertThat(received.toByteArray())
                .isEqualTo(Arrays.copyOfRange(Files.readAllBytes(file), start, start + count));
        assertThat(log).containsExactly("read " + count);
    }

    @Test
    void aRangeMustRunForwardsFromZeroOrLater() {
        PhaseLoop.run(loop -> {
            assertThatThrownBy(() -> LoopFiles.createReadStream(loop, folder, -1, 5))
                    .hasMessageContaining("start -1");
            assertThatThrownBy(() -> LoopFiles.createReadStream(loop, folder, 5, 4))
                    .hasMessageContaining("end 4");
        });
    }

    @Test
    void aChunkSizeMustBePositive() {
        assertThatThrownBy(() -> PhaseLoop.run(loop -> LoopFiles.createReadStream(loop, folder, 0)))
                .hasMessageContaining("chunk size of 0");
    }

    private List<String> eventsWithAPauseOnTheFirstChunk(Path file, int chunkBytes) {
        PhaseLoop.builder().clock(new VirtualClock()).run(loop -> {
            FileStream stream = watch(LoopFiles.createReadStream(loop, file, chunkBytes));
            stream.once(DATA, chunk -> stream.pause());
            loop.setTimeout(
                    () -> {
                        log.add("resume");
                        stream.resume();
                    },
                    1000);
        });
        return log;
    }

    private Path file(int size) throws IOException {
        byte[] data = new byte[size];
        new Random(size).nextBytes(data);
        return Files.write(folder.resolve("file"), data);
    }

    private FileStream watch(FileStream stream) {
        for (Event<?> event : List.of(DATA, END, ERROR, CLOSE)) {
            stream.on(event, value -> log.add(event + " " + stream.loop().phase()));
        }
        return stream;
    }
}
