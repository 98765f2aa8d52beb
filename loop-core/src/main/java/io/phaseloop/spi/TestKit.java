package io.phaseloop.spi;

import io.phaseloop.PhaseLoop;
import io.phaseloop.Registration;
import java.util.ServiceLoader;

/** The service by which an adapter's test helper reaches {@code loop-test}, without depending on it. */
@FunctionalInterface
public interface TestKit {
    /** The kit on the class or module path, or else one that does nothing. Any thread. */
    static TestKit find() {
        return ServiceLoader.load(TestKit.class).findFirst().orElse(loop -> () -> {});
    }

    /**
     * Until the result is closed, what a library would only log, such as an error with no subscriber to hear it, is an
     * uncaught exception of the loop. Call it on the test's thread.
     */
    Registration routeErrorsTo(PhaseLoop loop);
}
