package io.phaseloop;

import static io.phaseloop.support.Waits.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.internal.Nanos;
import io.phaseloop.internal.engine.Engine;
import io.phaseloop.internal.engine.LoopHost;
import io.phaseloop.internal.thread.Mode;
import io.phaseloop.internal.thread.ThreadState;
import io.phaseloop.internal.watchdog.ClosingWatch;
import io.phaseloop.support.Warnings;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The test plays the watchdog, and tells it what time it is. */
class ClosingWatchTest {
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    @AutoClose
    private final Warnings warnings = new Warnings();

    private final VirtualClock clock = new VirtualClock();
    private final Engine engine = new Engine(
            PhaseLoop.builder().closeGracePeriod(Duration.ofSeconds(500)).options(Mode.DRIVEN, clock),
            Thread.currentThread(),
            ThreadState.get());
    private final PhaseLoop loop = new PhaseLoop(engine);

    @AutoClose
    private final LoopDriver driver = new LoopDriver(new LoopHost(engine, loop), loop, engine, clock);

    private final ClosingWatch watch = new ClosingWatch(engine.state, engine.closing, engine.ending, engine.notices);

    @Test
    void waitsThatCannotFinishAreToldAtFourFifthsOfTheGracePeriod() {
        AtomicBoolean cleanedUp = new AtomicBoolean();
        AtomicReference<AbortSignal> handedOut = new AtomicReference<>();
        CompletableFuture<String> shared = new CompletableFuture<>();
        CompletableFuture<Object> call = loop.submit(signal -> {
            handedOut.set(signal);
            return Promise.withResolvers().promise();
        });
        loop.sleep(Duration.ofHours(1)).andFinally(() -> cleanedUp.set(true));
        Promise.from(shared);
        long before = Nanos.now();
        loop.shutdown();
        long after = Nanos.now();

        lookAt(before + 400 * SECOND - 1);
        assertThat(call).isNotDone();
        assertThat(watch.napNanos()).isLessThanOrEqualTo(400 * SECOND);

        lookAt(after + 400 * SECOND);
        assertThat(failureOf(call)).isInstanceOf(LoopClosedException.class);
        assertThat(cleanedUp).isTrue();
        assertThat(handedOut.get().aborted()).isTrue();
        assertThat(shared).isNotDone();
        assertThat(warnings.about(loop)).singleElement().asString().contains("four fifths", "1 unfinished call(s)");
        assertThat(failureOf(loop.terminated())).isNull();
    }

    private void lookAt(long nanos) {
        watch.inspect(nanos);
        driver.runUntilIdle();
    }
}
