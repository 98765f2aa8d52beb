package io.phaseloop.fs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.LoopClosedException;
import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.support.Waits;
import io.phaseloop.support.Warnings;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** File work beside other blocking work, other loops, and the end of its own loop. */
class FileEndingsTest {
    /** Enough that writing it outlasts the end of a loop. */
    private static final int LARGE = 16 << 20;

    private static final int MORE_THAN_ANY_POOL = 8 + Runtime.getRuntime().availableProcessors();

    @TempDir
    Path folder;

    private Path file;

    @BeforeEach
    void createFile() throws Exception {
        file = Files.writeString(folder.resolve("state"), "old state");
    }

    @Test
    void aWriteIsNotLostBehindOffloadsThatOutlastTheGracePeriod() {
        CountDownLatch never = new CountDownLatch(1);
        try (Warnings warnings = new Warnings()) {
            PhaseLoop loop =
                    PhaseLoop.builder().closeGracePeriod(Duration.ofMillis(50)).start();
            Waits.onLoop(loop, () -> {
                for (int i = 0; i < MORE_THAN_ANY_POOL; i++) {
                    loop.offload(() -> never.await(1, TimeUnit.MINUTES));
                }
                return LoopFiles.writeFile(loop, file, "new state");
            });
            loop.close();
            assertThat(warnings.about(loop)).anyMatch(warning -> warning.contains("did not finish closing"));
        }
        assertThat(file).hasContent("new state");
    }

    @Test
    void shutdownNowFinishesWrites() {
        Path streamed = folder.resolve("streamed");
        PhaseLoop.run(loop -> {
            LoopFiles.writeFile(loop, file, new byte[LARGE]);
            LoopFiles.createWriteStream(loop, streamed).write(new byte[LARGE]);
            loop.shutdownNow();
        });
        assertThat(file).hasSize(LARGE);
        assertThat(streamed).hasSize(LARGE);
    }

    @Test
    void anAbortedLoopEndsOnlyOnceItsWritesAreDone() {
        assertThatThrownBy(() -> PhaseLoop.run(loop -> {
                    LoopFiles.writeFile(loop, file, new byte[LARGE]);
                    throw new IllegalStateException("abort");
                }))
                .hasMessage("abort");
        assertThat(file).hasSize(LARGE);
    }

    @Test
    void aFinallyBlockMayStillWriteAtTheCut() {
        PhaseLoop.run(loop -> {
            FileWriteStream out = LoopFiles.createWriteStream(loop, file);
            loop.sleep(Duration.ofHours(1)).andFinally(() -> out.end("last words"));
            loop.shutdown();
        });
        assertThat(file).hasContent("last words");
    }

    @Test
    void aWriteThatClosingRefusesIsLoggedOnce() {
        try (Warnings warnings = new Warnings()) {
            PhaseLoop loop = PhaseLoop.start();
            Waits.onLoop(loop, () -> {
                FileWriteStream out = LoopFiles.createWriteStream(loop, file);
                return out.on(FileWriteStream.CLOSE, none -> {
                    out.write("late");
                    out.write("later");
                });
            });
            loop.close();
            assertThat(warnings.about(loop)).singleElement().asString().contains(file.toString(), "4 byte(s)");
        }
    }

    @Test
    void offloadedCodeMayWaitForAFile() {
        List<Integer> sizes = new ArrayList<>();
        PhaseLoop.run(loop -> {
            for (int i = 0; i < MORE_THAN_ANY_POOL; i++) {
                loop.offload(() -> loop.submit(() -> LoopFiles.readFile(loop, file))
                                .get())
                        .thenAccept(bytes -> sizes.add(bytes.length));
            }
        });
        assertThat(sizes).hasSize(MORE_THAN_ANY_POOL).containsOnly(9);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aStuckPipeStopsNeitherOtherLoopsFilesNorShutdownNow() throws Exception {
        Path pipe = folder.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();
        // Open for both, so that opening succeeds and reading blocks.
        try (var silentWriter = new RandomAccessFile(pipe.toFile(), "rw");
                PhaseLoop stuck = PhaseLoop.start();
                PhaseLoop other = PhaseLoop.start()) {
            CompletableFuture<byte[]> whole = stuck.submit(() -> LoopFiles.readFile(stuck, pipe));
            Waits.onLoop(stuck, () -> {
                for (int i = 0; i < MORE_THAN_ANY_POOL; i++) {
                    LoopFiles.createReadStream(stuck, pipe).resume();
                }
                return true;
            });
            assertThat(Waits.await(other.submit(() -> LoopFiles.readFile(other, file))))
                    .hasSize(9);
            stuck.shutdownNow();
            assertThat(Waits.failureOf(whole)).isInstanceOf(LoopClosedException.class);
            assertThat(Waits.failureOf(stuck.terminated())).isNull();
            assertThat(silentWriter.getFD().valid()).isTrue();
        }
    }

    @Test
    void promisesBelongToTheLoopThatWasNamed() {
        try (LoopDriver older = PhaseLoop.builder().driver();
                LoopDriver newer = PhaseLoop.builder().driver()) {
            List<Promise<?>> promises =
                    List.of(LoopFiles.readFile(older.loop(), file), LoopFiles.writeFile(older.loop(), file, "x"));
            assertThat(promises)
                    .extracting(Promise::loop)
                    .containsOnly(older.loop())
                    .doesNotContain(newer.loop());
            older.runUntilIdle();
        }
    }
}
