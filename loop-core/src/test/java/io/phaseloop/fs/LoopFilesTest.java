package io.phaseloop.fs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.AsyncLocal;
import io.phaseloop.PhaseLoop;
import io.phaseloop.VirtualClock;
import java.io.RandomAccessFile;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoopFilesTest {
    private final List<String> log = new ArrayList<>();
    private final List<byte[]> results = new ArrayList<>();

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 512 * 1024, 1_300_000})
    void whatWasWrittenIsReadBackThoughTheArrayIsReused(int size) throws Exception {
        Path file = Files.writeString(folder.resolve("file"), "older and longer");
        byte[] data = new byte[size];
        new Random(size).nextBytes(data);
        byte[] expected = data.clone();
        PhaseLoop.run(loop -> {
            LoopFiles.writeFile(loop, file, data)
                    .thenCompose(none -> LoopFiles.readFile(loop, file))
                    .thenAccept(results::add);
            Arrays.fill(data, (byte) 0);
        });
        assertThat(results).containsExactly(expected);
    }

    @Test
    void callbacksRunInPollWithTheValuesOfTheCallWhileVirtualTimeStandsStill() {
        Path file = folder.resolve("file");
        AsyncLocal<String> local = new AsyncLocal<>();
        PhaseLoop.builder().clock(new VirtualClock()).run(loop -> {
            loop.setTimeout(() -> log.add("timeout"), 1);
            local.run(
                    "mine",
                    () -> LoopFiles.writeFile(loop, file, "é", failure -> {
                        log.add(failure + " " + loop.phase());
                        LoopFiles.readFile(
                                loop,
                                file,
                                (error, bytes) ->
                                        log.add(new String(bytes, UTF_8) + " " + loop.phase() + " " + local.get()));
                    }));
        });
        assertThat(log).containsExactly("null POLL", "é POLL mine", "timeout");
    }

    @Test
    void openingAndReadingAreSeparateTrips() throws Exception {
        Path file = Files.writeString(folder.resolve("file"), "x");
        PhaseLoop.builder().offloadExecutor(Runnable::run).run(loop -> {
            LoopFiles.readFile(loop, file, (error, bytes) -> log.add("read"));
            loop.setImmediate(() -> {
                log.add("first iteration");
                loop.setImmediate(() -> log.add("second iteration"));
            });
        });
        assertThat(log).containsExactly("first iteration", "read", "second iteration");
    }

    @Test
    void failuresNameTheFile() {
        Path missing = folder.resolve("no").resolve("file");
        assertThatThrownBy(() -> PhaseLoop.run(loop -> LoopFiles.readFile(loop, missing)))
                .isInstanceOf(NoSuchFileException.class)
                .hasMessageContaining(missing.toString());
        assertThatThrownBy(() -> PhaseLoop.run(loop -> LoopFiles.writeFile(loop, missing, "x")))
                .isInstanceOf(NoSuchFileException.class);
        assertThatThrownBy(() -> PhaseLoop.run(loop -> LoopFiles.readFile(loop, folder)))
                .isInstanceOf(FileSystemException.class)
                .hasMessageContaining(folder.toString());
        PhaseLoop.run(loop -> LoopFiles.readFile(
                loop, missing, (error, bytes) -> log.add(error.getClass().getSimpleName() + " " + (bytes == null))));
        assertThat(log).containsExactly("NoSuchFileException true");
    }

    @Test
    void aFileTooLargeForAnArrayPointsToTheStream() throws Exception {
        Path file = folder.resolve("sparse");
        try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
            sparse.setLength(3L << 30);
        }
        assertThatThrownBy(() -> PhaseLoop.run(loop -> LoopFiles.readFile(loop, file)))
                .hasMessageContainingAll(file.toString(), "3221225472 bytes", "createReadStream()");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aFileThatClaimsToBeEmptyIsReadToItsEnd() throws Exception {
        Path file = Path.of("/proc/self/limits");
        PhaseLoop.run(loop -> LoopFiles.readFile(loop, file).thenAccept(results::add));
        assertThat(results).containsExactly(Files.readAllBytes(file));
    }

    @Test
    void closingWaitsForAWrite() {
        Path file = folder.resolve("file");
        PhaseLoop.run(loop -> {
            LoopFiles.writeFile(loop, file, "kept");
            loop.shutdown();
        });
        assertThat(file).hasContent("kept");
    }

    @Test
    void anExecutorThatRefusesFailsTheRead() {
        var refusing = PhaseLoop.builder().offloadExecutor(work -> {
            throw new RejectedExecutionException("full");
        });
        assertThatThrownBy(() -> refusing.run(loop -> LoopFiles.readFile(loop, folder)))
                .isInstanceOf(RejectedExecutionException.class);
    }
}
