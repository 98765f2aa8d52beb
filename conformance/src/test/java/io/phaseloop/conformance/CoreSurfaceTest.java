package io.phaseloop.conformance;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CoreSurfaceTest {
    @ParameterizedTest
    @ValueSource(strings = {"schedulers", "handles", "corners", "promises", "mixed"})
    void givesNodesTraceForEveryProgram(String level) {
        Corpus.assertMatchesNode(level, CoreSurface::replay);
    }

    @Test
    void unknownOpIsRefusedByName() {
        Program program = Program.parse("{\"main\":[{\"op\":\"teleport\"}]}");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> CoreSurface.replay(program))
                .withMessageContaining("teleport");
    }

    @Test
    void lineThatIsNoProgramIsRefused() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Program.parse("{"))
                .withMessageContaining("not JSON");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Program.parse("{}"))
                .withMessageContaining("main");
    }
}
