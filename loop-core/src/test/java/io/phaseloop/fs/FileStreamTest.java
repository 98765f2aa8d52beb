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
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileStreamTest {
    private final List<String> log = new ArrayList<>();

    @TempDir
    Path folder;

    @Test
    void eachEventComesInItsPhase() throws Exception {
        Path file = file(5);
        PhaseLoop.run(loop -> watch(LoopFiles.createReadStream(loop, file, 3)));
        assertThat(log).containsExactly("data POLL", "data POLL", "end NEXT_TICK", "close CLOSE");
    }

    @Test
    void aMissingFileIsOneErrorAndThenClose() {
        PhaseLoop.run(loop -> watch(LoopFiles.createReadStream(loop, folder.resolve("missing"))));
        assertThat(log).containsExactly("error NEXT_TICK", "close CLOSE");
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
                .containsExactly("data POLL", "resume", "end NEXT_TICK", "close CLOSE");
    }

    @Test
    void aPausedStreamHoldsOneChunkOfAnySize() throws Exception {
        assertThat(eventsWithAPauseOnTheFirstChunk(file(6), 2))
                .containsExactly("data POLL", "resume", "data NEXT_TICK", "data POLL", "end NEXT_TICK", "close CLOSE");
    }

    @Test
    void closingFromAListenerEndsTheEventsInThatIteration() throws Exception {
        Path file = file(100);
        PhaseLoop.run(loop -> {
            FileStream stream = watch(LoopFiles.createReadStream(loop, file, 1));
            stream.on(DATA, chunk -> {
                stream.close();
                loop.setImmediate(() -> loop.setImmediate(() -> log.add("next iteration")));
            });
        });
        assertThat(log).containsExactly("data POLL", "close CLOSE", "next iteration");
    }

    @Test
    void closingTheLoopClosesAStreamThatIsStillOpening() throws Exception {
        Path file = file(100);
        PhaseLoop.run(loop -> {
            watch(LoopFiles.createReadStream(loop, file));
            loop.shutdownNow();
        });
        assertThat(log).containsExactly("close CLOSE");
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
