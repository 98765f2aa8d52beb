package io.phaseloop.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One whole job of a {@link Feature}. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class Features {
    @Param("EMITTER")
    public String subject;

    @Param("1000")
    public int size;

    private Path file;

    @Setup
    public void writeFile() throws IOException {
        file = Files.write(
                Files.createTempFile("phaseloop", ".bin"), new byte[subject.contains("FILE") ? size * 1024 : 0]);
    }

    @TearDown
    public void deleteFile() throws IOException {
        Files.delete(file);
    }

    @Benchmark
    public void job() {
        Feature.valueOf(subject).perform(size, file);
    }
}
