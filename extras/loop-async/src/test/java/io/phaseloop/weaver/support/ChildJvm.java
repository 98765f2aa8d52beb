package io.phaseloop.weaver.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A JVM of its own, for a small heap or an agent. */
public final class ChildJvm {
    private ChildJvm() {}

    /** Returns all that it printed, and fails unless it ends well. The test's timeout ends one that hangs. */
    public static String run(Path folder, String... arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
        Path output = folder.resolve("printed");
        Process child = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            int status = child.waitFor();
            String printed = Files.readString(output);
            assertThat(status).as(printed).isZero();
            return printed.strip();
        } finally {
            child.destroyForcibly();
        }
    }
}
