package io.phaseloop.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a main class in a JVM of its own, whose heap and threads no other test disturbs. */
public final class ChildJvm {
    private ChildJvm() {}

    /** Returns all that it printed, and fails unless it ends well. The test's timeout ends one that hangs. */
    public static String run(List<String> jvmOptions, Class<?> main, Enum<?> argument)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(jvmOptions);
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName(), argument.name()));
        Path output = Files.createTempFile("phaseloop", ".log");
        Process child = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            int status = child.waitFor();
            String printed = Files.readString(output);
            assertThat(status).as("The status after printing:%n%s", printed).isZero();
            return printed;
        } catch (InterruptedException timedOut) {
            throw new AssertionError("It hung after printing:\n" + Files.readString(output), timedOut);
        } finally {
            child.destroyForcibly().waitFor();
            Files.delete(output);
        }
    }
}
