package io.phaseloop.weaver.random;

import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.weaver.Weaver;
import io.phaseloop.weaver.support.Classes;
import io.phaseloop.weaver.support.Compilation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jacoco.core.analysis.Analyzer;
import org.jacoco.core.analysis.CoverageBuilder;
import org.jacoco.core.data.ExecutionDataStore;
import org.jacoco.core.data.SessionInfoStore;
import org.jacoco.core.instr.Instrumenter;
import org.jacoco.core.runtime.LoggerRuntime;
import org.jacoco.core.runtime.RuntimeData;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random programs, woven, must do what their JavaScript twins did on Node, to the microtask. The JVM verifies each class
 * as it loads it. {@code -Dphaseloop.node=/path/to/node} records anew, and {@code -Dphaseloop.programs} says how many.
 */
@Timeout(300)
class RandomProgramsTest {
    private static final int QUICK = 500;

    private static Recording recording;

    @TempDir
    Path folder;

    @BeforeAll
    static void readRecording() throws Exception {
        String node = System.getProperty("phaseloop.node");
        recording = node == null
                ? Recording.stored()
                : Recording.record(node, Integer.getInteger("phaseloop.programs", 1000));
    }

    @Test
    void programsWovenByTheProcessorMatchNode() throws Exception {
        Map<String, String> sources = sources(1, QUICK);

        assertMatchNode(Compilation.withProcessor(folder, sources, "-g").classes(), sources);
    }

    @Test
    @Tag("thorough")
    void theRestMatchNodeWithoutDebugInformation() throws Exception {
        Map<String, String> sources = sources(QUICK + 1, recording.size());

        assertMatchNode(Compilation.withProcessor(folder, sources, "-g:none").classes(), sources);
    }

    @Test
    void programsFromEclipsesCompilerMatchNode() throws Exception {
        int count = Integer.getInteger("phaseloop.eclipsePrograms", 60);
        Map<String, String> sources = sources(1, count);
        // For a try in a switch expression in a constructor's arguments, that compiler writes an invalid class.
        sources.values().removeIf(source -> source.contains("yield +"));

        assertMatchNode(Compilation.withEclipse(folder, sources).map(Weaver::weave), sources);
    }

    @Test
    void coverageCanBeMeasuredBeforeOrAfterWeaving() throws Exception {
        int count = Integer.getInteger("phaseloop.coveredPrograms", 30);
        Classes plain = Compilation.plain(folder, sources(1, count)).classes();
        Classes woven = plain.map(Weaver::weave);

        int linesBefore = coveredLines(plain, true, count);
        int linesAfter = coveredLines(woven, false, count);

        assertThat(linesBefore).isGreaterThan(20 * count);
        assertThat(linesAfter).isGreaterThan(linesBefore * 9 / 10);
    }

    @Test
    void weavingTwiceChangesNothing() throws Exception {
        Classes woven = Compilation.withProcessor(folder, sources(1, 5)).classes();

        assertThat(woven.files().values())
                .isNotEmpty()
                .allSatisfy(file -> assertThat(Weaver.weave(file)).isSameAs(file));
    }

    private static int coveredLines(Classes classes, boolean weaveAfterwards, int count) throws Exception {
        LoggerRuntime runtime = new LoggerRuntime();
        RuntimeData data = new RuntimeData();
        runtime.startup(data);
        try {
            Classes probed = classes.map(file -> withProbes(new Instrumenter(runtime), file));
            assertMatchNode(weaveAfterwards ? probed.map(Weaver::weave) : probed, sources(1, count));
        } finally {
            runtime.shutdown();
        }
        ExecutionDataStore store = new ExecutionDataStore();
        data.collect(store, new SessionInfoStore(), false);
        CoverageBuilder coverage = new CoverageBuilder();
        for (var file : classes.files().entrySet()) {
            new Analyzer(store, coverage).analyzeClass(file.getValue(), file.getKey());
        }
        return coverage.getBundle("all").getLineCounter().getCoveredCount();
    }

    private static byte[] withProbes(Instrumenter instrumenter, byte[] file) {
        try {
            return instrumenter.instrument(file, "program");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Map<String, String> sources(int first, int last) {
        Map<String, String> sources = new LinkedHashMap<>();
        for (int seed = first; seed <= last; seed++) {
            RandomProgram program = RandomProgram.of(seed);
            sources.put(program.name(), program.text().java());
        }
        return sources;
    }

    private static void assertMatchNode(Classes classes, Map<String, String> sources) throws Exception {
        assertThat(sources).isNotEmpty();
        ClassLoader loader = classes.loader();
        for (String name : sources.keySet()) {
            int seed = Integer.parseInt(name.replace("Program", ""));
            RandomProgram program = RandomProgram.of(seed);
            Method main = loader.loadClass(program.name()).getMethod("main");
            assertThat(Script.traceOf(() -> Classes.invoke(main)))
                    .as(program.text()::java)
                    .isEqualTo(recording.traceOf(seed, program));
        }
    }
}
