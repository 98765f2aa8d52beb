package io.phaseloop.fs;

import static io.phaseloop.fs.FileWriteStream.CLOSE;
import static io.phaseloop.fs.FileWriteStream.DRAIN;
import static io.phaseloop.fs.FileWriteStream.ERROR;
import static io.phaseloop.fs.FileWriteStream.FINISH;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.PhaseLoop;
import io.phaseloop.events.Event;
import io.phaseloop.stream.ByteStream;
import java.io.ByteArrayOutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class FileWriteStreamTest {
    private final List<String> log = new ArrayList<>();
    private Path file;

    @BeforeEach
    void createFile(@TempDir Path folder) throws Exception {
        file = Files.writeString(folder.resolve("file"), "older and longer");
    }

    @Test
    void writesOfAnySizeArriveInOrderThoughTheArrayIsReused() throws Exception {
        ByteArrayOutputStream sent = new ByteArrayOutputStream();
        Random random = new Random(1);
        PhaseLoop.run(loop -> {
            FileWriteStream out = watch(LoopFiles.createWriteStream(loop, file));
            Runnable burst = () -> {
                for (int i = 0; i < 100; i++) {
                    byte[] data = new byte[i % 25 == 0 ? random.nextInt(700_000) : random.nextInt(2000)];
                    random.nextBytes(data);
                    sent.writeBytes(data);
                    out.write(data);
                    Arrays.fill(data, (byte) 0);
                }
            };
            burst.run();
            out.once(DRAIN, none -> {
                burst.run();
                out.end();
            });
            out.on(FINISH, none -> assertThat(out.bytesWritten()).isEqualTo(sent.size()));
        });
        assertThat(Arrays.mismatch(Files.readAllBytes(file), sent.toByteArray()))
                .isEqualTo(-1);
        assertThat(log).containsExactly("drain POLL", "finish NEXT_TICK", "close NEXT_TICK");
    }

    @Test
    void closeWritesWhatWasAccepted() {
        PhaseLoop.run(loop -> {
            try (FileWriteStream out = watch(LoopFiles.createWriteStream(loop, file))) {
                out.write("new");
            }
        });
        assertThat(file).hasContent("new");
        assertThat(log).containsExactly("finish NEXT_TICK", "close NEXT_TICK");
    }

    @Test
    void optionsAreTheJdks() {
        PhaseLoop.run(loop -> LoopFiles.createWriteStream(loop, file, APPEND).end("!"));
        assertThat(file).hasContent("older and longer!");
        assertThatThrownBy(() -> PhaseLoop.run(loop -> LoopFiles.createWriteStream(loop, file, CREATE_NEW)))
                .isInstanceOf(FileAlreadyExistsException.class);
    }

    @Test
    void aWriteAfterEndIsOneErrorAndEarlierDataIsStillWritten() {
        PhaseLoop.run(loop -> {
            FileWriteStream out = watch(LoopFiles.createWriteStream(loop, file));
            out.on(ERROR, error -> assertThat(error).hasMessageContainingAll(file.toString(), "write after end"));
            out.end("early");
            assertThat(out.write("late")).isFalse();
        });
        assertThat(file).hasContent("early");
        assertThat(log).containsExactly("error NEXT_TICK", "close NEXT_TICK");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFullDeviceFailsTheWriteAndTheStream() {
        PhaseLoop.run(loop -> watch(LoopFiles.createWriteStream(loop, Path.of("/dev/full")))
                .write("x", error -> log.add(error.getMessage().split(":", 2)[0])));
        assertThat(log).containsExactly("/dev/full", "error NEXT_TICK", "close NEXT_TICK");
    }

    @Test
    void closingTheLoopWritesWhatWasAcceptedThoughTheStreamWasNeverEnded() {
        PhaseLoop.run(loop -> {
            watch(LoopFiles.createWriteStream(loop, file)).write("new");
            loop.shutdown();
        });
        assertThat(file).hasContent("new");
        assertThat(log).containsExactly("close NEXT_TICK");
    }

    @Test
    void aListenerThatCouldNeverBeCalledIsRefused() {
        PhaseLoop.run(loop -> {
            assertThatThrownBy(() -> LoopFiles.createWriteStream(loop, file).on(ByteStream.END, none -> {}))
                    .hasMessageContaining("never emits \"end\"");
            assertThatThrownBy(() -> LoopFiles.createReadStream(loop, file).on(FINISH, none -> {}))
                    .hasMessageContaining("never emits \"finish\"");
        });
    }

    private FileWriteStream watch(FileWriteStream stream) {
        for (Event<?> event : List.of(DRAIN, FINISH, ERROR, CLOSE)) {
            stream.on(event, value -> log.add(event + " " + stream.loop().phase()));
        }
        return stream;
    }
}
