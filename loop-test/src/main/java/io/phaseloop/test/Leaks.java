package io.phaseloop.test;

import io.phaseloop.ActiveResource;
import io.phaseloop.PhaseLoop;
import java.util.List;
import java.util.stream.Collectors;
import org.opentest4j.AssertionFailedError;

/** The check that a test has left nothing behind. */
final class Leaks {
    private static final int MOST_NAMED = 20;

    private Leaks() {}

    static void assertNone(PhaseLoop loop, List<ActiveResource> left) {
        if (!left.isEmpty()) {
            throw new AssertionFailedError(left.size() + " thing(s) were left behind that keep " + loop + " alive:"
                    + left.stream().limit(MOST_NAMED).map(leak -> "\n  " + leak).collect(Collectors.joining())
                    + "\nLet them end before the test does, or cancel, close or unref() them."
                    + Sites.samplingNote(loop).map(note -> "\n" + note).orElse(""));
        }
    }
}
