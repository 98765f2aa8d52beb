package io.phaseloop.weaver.support;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.weaver.WeavingAgent;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** A JVM of its own, for a small heap or an agent. */
public final class ChildJvm {
    private ChildJvm() {}

    /** Like {@link #run}, for a main class in a folder of classes that have not been woven. */
    public static String runWithAgent(Path folder, Path classes, String main) throws IOException, InterruptedException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", WeavingAgent.class.getName());
        Path agent = folder.resolve("agent.jar");
        new JarOutputStream(Files.newOutputStream(agent), manifest).close();
        String path = classes + File.pathSeparator + System.getProperty("java.class.path");
        return run(folder, "-javaagent:" + agent, "-cp", path, main);
    }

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
