package io.phaseloop.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@link LimitedPrograms} in JVMs with a small heap, few descriptors, and a hosts file in place of DNS. */
@EnabledOnOs(OS.LINUX)
class LimitedJvmTest {
    @TempDir
    Path folder;

    @Test
    void namesAreResolvedOffTheLoopAndEachAddressIsTried() throws Exception {
        assertThat(run("names", 256))
                .containsExactly(
                        "lookup of unknown.test",
                        "UnknownHostException: Could not connect to unknown.test:1",
                        "UnknownHostException: Could not listen on unknown.test:0",
                        "listening on 127.0.0.1",
                        "connected to 127.0.0.1");
    }

    @Test
    void runningOutOfDescriptorsIsOneErrorAndTheServerRecovers() throws Exception {
        assertThat(run("descriptors", 256))
                .containsExactly("error: Too many open files", "spun: false", "accepted all", "errors: 1");
    }

    @Test
    void noFaultLeaksADescriptor() throws Exception {
        assertThat(run("leaks", 256)).containsExactly("leaked while running: 0", "leaked at the end: 0");
    }

    @Test
    @Tag("thorough")
    void aThousandConnectionsEchoWithoutLoss() throws Exception {
        assertThat(run("thousand", 4096)).containsExactly("open at once: 1000", "intact: 1000");
    }

    @Test
    @Tag("thorough")
    void aGibibytePassesToASlowReaderInASmallHeap() throws Exception {
        assertThat(run("gibibyte", 256)).containsExactly("received: 1073741824", "intact: true");
    }

    @Test
    @Tag("thorough")
    void peersThatSendWithoutEndAndNeverReadCannotFillTheHeap() throws Exception {
        assertThat(run("flood", 256)).containsExactly("bounded: true");
    }

    private List<String> run(String program, int descriptors) throws Exception {
        Path hosts = Files.writeString(
                folder.resolve("hosts"), "127.0.0.1 one.test\n127.0.0.2 two.test\n127.0.0.1 two.test\n");
        Path output = folder.resolve("output");
        List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -n $0 && exec \"$@\"", "" + descriptors));
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-Xmx64m", "-XX:TieredStopAtLevel=1", "-Djdk.net.hosts.file=" + hosts));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), LimitedPrograms.class.getName()));
        command.addAll(List.of(program, folder.toString()));
        Path errors = folder.resolve("errors");
        Process child = new ProcessBuilder(command)
                .redirectError(errors.toFile())
                .redirectOutput(output.toFile())
                .start();
        try {
            assertThat(child.waitFor()).as(Files.readString(errors)).isZero();
            return Files.readAllLines(output, UTF_8);
        } finally {
            child.destroyForcibly();
        }
    }
}
