package io.phaseloop.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

class IoSurfaceTest {
    @Test
    void fileStreamsGiveNodesTraces() {
        assertMatchesNode(true);
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "Elsewhere loopback takes its time, and Node's own order varies")
    void socketsGiveNodesTraces() {
        assertMatchesNode(false);
    }

    private static void assertMatchesNode(boolean files) {
        List<Program> scripts = Corpus.programs("io").stream()
                .filter(script -> script.main().get(0).kind().endsWith("Stream") == files)
                .toList();
        assertThat(scripts).hasSizeGreaterThan(300);
        for (Program script : scripts) {
            assertThat(IoSurface.replay(script)).as(script.name()).isEqualTo(script.nodeTrace());
        }
    }
}
