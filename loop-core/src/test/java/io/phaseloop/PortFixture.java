package io.phaseloop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.phaseloop.support.Waits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;

/** A driven loop for the tests of promises, signals and emitters, which records the failures that reach it. */
public abstract class PortFixture {
    protected final IOException failure = new IOException("checked");
    protected final List<Object> log = new ArrayList<>();
    protected final List<Throwable> uncaught = new ArrayList<>();
    protected final LoopDriver driver = PhaseLoop.builder()
            .name("driven")
            .onUncaughtException(uncaught::add)
            .driver();
    protected final PhaseLoop loop = driver.loop();

    @AfterEach
    final void closeAndExpectNoStrayFailure() {
        driver.close();
        assertThat(uncaught).isEmpty();
    }

    protected final Throwable reasonOf(Promise<?> promise) {
        return catchThrowable(() -> driver.await(promise));
    }

    /** What the action throws on a thread that has no loop, or null. */
    protected static Throwable thrownElsewhere(ThrowingCallable action) {
        AtomicReference<Throwable> thrown = new AtomicReference<>();
        Waits.onOtherThread(() -> thrown.set(catchThrowable(action)));
        return thrown.get();
    }
}
