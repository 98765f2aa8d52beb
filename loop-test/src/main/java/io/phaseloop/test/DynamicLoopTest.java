package io.phaseloop.test;

import static io.phaseloop.spi.Arguments.required;

import io.phaseloop.VirtualClock;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.Executable;

/** Makes the tests of a {@code @TestFactory}, which JUnit gives no parameters. */
public final class DynamicLoopTest {
    private DynamicLoopTest() {}

    /**
     * A test that runs the body on a fresh loop, with the checks of a {@link PhaseLoopTest} and the options of the one
     * nearest to the factory. The body advances the loop itself.
     */
    public static DynamicTest loopTest(String name, Scenario body) {
        return DynamicTest.dynamicTest(name, new Body(name, required(body, "loopTest", "body")));
    }

    record Body(String name, Scenario scenario) implements Executable {
        /** For a factory with no annotation. Otherwise the extension calls {@link #runOn}. */
        @Override
        public void execute() {
            runOn(new Trial(name, Limits.DEFAULT, new VirtualClock()));
        }

        void runOn(TestLoop test) {
            test.run(() -> scenario.run(test.driver(), test.log()));
        }
    }
}
