package io.phaseloop.conformance;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ContextSurfaceTest {
    @ParameterizedTest
    @ValueSource(strings = {"context", "abort-corners"})
    void givesNodesTraceAndContextForEveryProgram(String level) {
        Corpus.assertMatchesNode(level, ContextSurface::replay);
    }
}
