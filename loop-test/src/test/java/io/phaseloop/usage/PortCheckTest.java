package io.phaseloop.usage;

import static io.phaseloop.usage.Samples.nextLine;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.test.NodeRecording;
import io.phaseloop.test.OrderLog;
import io.phaseloop.test.RaceExplorer;
import io.phaseloop.test.Scenario;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PortCheckTest {
    private static final Path SAMPLE = Path.of("src/test/resources/recordings/version-1.recording");

    private final RaceExplorer explorer = new RaceExplorer();
    private final NodeRecording sample = NodeRecording.resource("recordings/version-1.recording");
    private String plantedLine;

    @TempDir
    Path folder;

    /** The port of version-1.js, with a place to plant a fault. */
    private static Scenario port(UnaryOperator<Promise<Integer>> planted) {
        return (driver, log) -> {
            PhaseLoop loop = driver.loop();
            log.record("start");
            loop.nextTick(log.recording("tick"));
            planted.apply(Promise.resolve(1).thenCompose(Promise::resolve)).thenRun(() -> {
                log.record("loaded");
                loop.nextTick(log.recording("late tick"));
            });
            loop.queueMicrotask(log.recording("job"));
            loop.setImmediate(() -> {
                log.record("say \"é\"\\\n");
                loop.setTimeout(() -> later(loop, log), 5);
            });
        };
    }

    private static void later(PhaseLoop loop, OrderLog log) {
        Promise.all(List.of(Promise.resolve(1), Promise.resolve(2))).thenRun(() -> log.record("all"));
        loop.setImmediate(() -> {
            Promise.resolve().thenRun(() -> log.record("logged"));
            loop.setImmediate(() -> loop.offload(() -> "text").thenRun(() -> log.record("read")));
        });
    }

    private Promise<Integer> extraThen(Promise<Integer> promise) {
        plantedLine = nextLine();
        return promise.then(same -> same);
    }

    private NodeRecording recording(String text) throws IOException {
        return NodeRecording.read(Files.writeString(folder.resolve("some.recording"), text));
    }

    private NodeRecording of(String... marks) throws IOException {
        return recording("phaseloop-recording 1\n" + String.join("\n", marks) + "\nend " + marks.length);
    }

    @Test
    void faithfulPortMatchesThoughNodeRanJobsOfItsOwn() {
        assertThat(explorer.assertMatches(sample, port(same -> same)).labels())
                .containsExactly(
                        "start", "tick", "job", "loaded", "late tick", "say \"é\"\\\n", "all", "logged", "read");
    }

    @Test
    void oneExtraThenIsFoundThoughTheOrderIsTheSame() {
        assertThatThrownBy(() -> explorer.assertMatches(sample, port(this::extraThen)))
                .hasMessageContaining("\"loaded\" came 1 microtask late: in microtask 6 after main")
                .message()
                .containsPattern("The chain that led to \"loaded\":(\n    .*)*\n    then at " + plantedLine + "\n");
        explorer.assertMatches(sample.orderOnly(), port(this::extraThen));
    }

    @Test
    void extraJobBesideTheChainIsNamedToo() {
        Scenario dangling = port(promise -> {
            extraThen(Promise.resolve(0));
            return promise;
        });

        assertThatThrownBy(() -> explorer.assertMatches(sample, dangling))
                .message()
                .containsPattern("Other jobs before it in that drain: .*then at " + plantedLine);
    }

    @Test
    void combinatorTakesAMicrotaskForEachInputAsInNode() throws IOException {
        explorer.assertMatches(of("main microtask 0 4 \"raced\""), (driver, log) -> {
            Promise<Integer> input = Promise.resolve(1);
            Promise.race(List.of(input, input, input)).thenRun(() -> log.record("raced"));
        });
    }

    @Test
    void eitherOrderOfARaceMatchesButNoOrderThatCannotHappen() throws IOException {
        Scenario race = (driver, log) -> {
            driver.loop().setTimeout(log.recording("timeout"), 0);
            driver.loop().setImmediate(log.recording("immediate"));
        };
        String timeout = "timers callback 0 0 \"timeout\"";
        String immediate = "check callback 0 0 \"immediate\"";

        assertThat(explorer.assertMatches(of(immediate, timeout), race).token()).isEqualTo("plain");
        assertThat(explorer.assertMatches(of(timeout, immediate), race).token()).isEqualTo("s1:1");
        assertThatThrownBy(() -> explorer.stallMillis(0).assertMatches(of(timeout, immediate), race))
                .hasMessageContainingAll(
                        "Step 1 is \"timeout\" in Node, but \"immediate\" in the port", "setTimeout at PortCheckTest");
    }

    @Test
    void wrongPhaseAndMissingOrExtraMarksAreNamed() {
        Scenario port = (driver, log) -> driver.loop().setImmediate(log.recording("a"));

        assertThatThrownBy(() -> explorer.assertMatches(of("timers callback 0 0 \"a\""), port))
                .hasMessageContaining("wrong phase: in a check callback, where Node has it in a timers callback");
        assertThatThrownBy(() -> explorer.assertMatches(of("poll callback - - \"a\"", "poll callback - - \"a\""), port))
                .hasMessageContaining("Step 2 is \"a\" in Node, but the end in the port. The port never comes to it.");
        assertThatThrownBy(() -> explorer.assertMatches(of("main callback 0 0 \"first\""), (driver, log) -> {
                    log.record("first");
                    port.run(driver, log);
                }))
                .hasMessageContaining("Step 2 is the end in Node, but \"a\" in the port");
    }

    @Test
    void byteOrderMarkAndCrlfReadTheSame() throws IOException {
        String windows = "\uFEFF" + String.join("\r\n", Files.readAllLines(SAMPLE)) + "\r\n\r\n";

        explorer.assertMatches(recording(windows), port(same -> same));
        assertThatThrownBy(() -> explorer.assertMatches(recording(windows), port(this::extraThen)))
                .hasMessageContaining("1 microtask late");
    }

    @Test
    void recordingCutAtAnyPointIsRefused() throws IOException {
        String whole = Files.readString(SAMPLE).strip();
        for (int length = 1; length < whole.length(); length++) {
            String part = whole.substring(0, length);
            assertThatThrownBy(() -> recording(part)).hasMessageContainingAll("some.recording", "cut short");
        }
    }

    @Test
    void otherBadFilesAreExplained() {
        assertThatThrownBy(() -> recording("")).hasMessageContaining("is empty");
        assertThatThrownBy(this::of).hasMessageContaining("has no marks");
        assertThatThrownBy(() -> recording("phaseloop-recording 2\n{}")).hasMessageContaining("is of version 2");
        assertThatThrownBy(() -> recording("start\nloaded\n")).hasMessageContaining("is not a recording");
        assertThatThrownBy(() -> of("main callback 0 - \"a\"")).hasMessageContaining("no mark on line 2");
        assertThatThrownBy(() -> of("main callback 0 0 \"\\q\"")).hasMessageContaining("no mark on line 2");
        assertThatThrownBy(() -> NodeRecording.read(Files.writeString(folder.resolve("wide"), "text", UTF_16)))
                .hasMessageContaining("not UTF-8");
        assertThatThrownBy(() -> NodeRecording.read(folder.resolve("absent"))).hasMessageContaining("absent");
        assertThatThrownBy(() -> NodeRecording.resource("absent")).hasMessageContaining("no resource absent");
    }
}
