package io.phaseloop.conformance;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;

class ReactiveSurfacesTest {
    @Test
    void reactorGivesNodesTraceForEveryProgram() {
        Corpus.assertMatchesNode("schedulers", ReactorSurface::replay);
    }

    @Test
    void rxJavaGivesNodesTraceForEveryProgram() {
        Corpus.assertMatchesNode("schedulers", RxSurface::replay);
    }

    @Test
    void opOfAnotherLevelIsRefusedEvenInsideACallback() {
        Program program = Program.parse("{\"main\":[{\"op\":\"immediate\",\"id\":\"a\",\"do\":[{\"op\":\"close\"}]}]}");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ReactorSurface.replay(program))
                .withMessageContaining("close");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> RxSurface.replay(program))
                .withMessageContaining("close");
    }
}
