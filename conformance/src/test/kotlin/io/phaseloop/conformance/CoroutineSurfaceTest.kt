package io.phaseloop.conformance

import org.junit.jupiter.params.ParameterizedTest
import org.junit.jupiter.params.provider.ValueSource

class CoroutineSurfaceTest {
    @ParameterizedTest
    @ValueSource(strings = ["schedulers", "promises"])
    fun givesNodesTraceForEveryProgram(level: String) = Corpus.assertMatchesNode(level, CoroutineSurface::replay)
}
