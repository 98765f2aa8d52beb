package io.phaseloop.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.PhaseLoop;
import io.phaseloop.net.TcpServer;
import io.phaseloop.net.TcpSocket;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class IoExamplesTest {
    private static final String[] NO_ARGUMENTS = {};

    @Test
    void allPhasesPrintsNodesLinesWithTheirPhases() throws Exception {
        List<String> lines = Printed.by(() -> AllPhases.main(NO_ARGUMENTS));
        assertThat(lines).map(line -> line.replaceAll(" \\(.*", "")).isEqualTo(nodeOutput("all-phases"));
        assertThat(lines)
                .map(line -> line.replaceAll(".*\\(|\\)", ""))
                .containsExactly("MAIN", "MAIN", "TIMERS", "PENDING", "CHECK", "CLOSE", "POLL");
    }

    @Test
    @Tag("thorough")
    void allPhasesDoesSoEveryTime() throws Exception {
        for (int run = 0; run < 200; run++) {
            allPhasesPrintsNodesLinesWithTheirPhases();
        }
    }

    @Test
    void theImmediateWinsFromAnIoCallback() throws Exception {
        List<String> lines = Printed.by(() -> TimeoutOrImmediate.main(NO_ARGUMENTS));
        assertThat(lines.subList(1, 3)).containsExactlyInAnyOrder("timeout", "immediate");
        assertThat(lines.subList(4, 6)).isEqualTo(nodeOutput("timeout-or-immediate"));
    }

    @Test
    void listeningComesFirst() throws Exception {
        assertThat(Printed.by(() -> ListeningFirst.main(NO_ARGUMENTS))).isEqualTo(nodeOutput("listening-first"));
    }

    @Test
    void theEchoServerReturnsEverything() {
        String text = "echo ".repeat(4_000_000);
        ByteArrayOutputStream received = new ByteArrayOutputStream();
        PhaseLoop.run(loop -> {
            TcpServer server = new TcpServer(loop, EchoServer::echo).listen(0).unref();
            TcpSocket client = TcpSocket.connect(loop, server.port());
            client.on(TcpSocket.DATA, received::writeBytes);
            client.end(text);
        });
        assertThat(received.toString(UTF_8).equals(text)).isTrue();
    }

    private static List<String> nodeOutput(String name) throws Exception {
        return Files.readAllLines(Path.of("..", "conformance", "cases", name + ".out"));
    }
}
