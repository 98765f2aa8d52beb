package io.phaseloop.test;

import io.phaseloop.LoopBuilder;
import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Registration;
import io.phaseloop.VirtualClock;
import io.phaseloop.internal.Failures;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** One run of a test or scenario: a fresh virtual loop, what watches it, and the checks at its end. Loop thread only. */
final class Trial implements TestLoop {
    private final Thread thread = Thread.currentThread();
    private final LoopDriver driver;
    private final OrderLog log;
    private final UncaughtErrors uncaught = new UncaughtErrors();
    private final @Nullable Machine machine;
    private final BlockingWatch blocking;
    private final Registration exploring;

    /** A run whose clock never stalls, and whose offloaded work runs freely on the usual pool. */
    Trial(String name, Limits limits, VirtualClock clock) {
        this(name, limits, PhaseLoop.builder().clock(clock), null);
        Sites.sample(loop());
    }

    /** A run under one of the explorer's timings. */
    Trial(String name, Limits limits, Choices choices) {
        this(name, limits, PhaseLoop.builder(), new Machine(choices, limits.realTime()));
    }

    private Trial(String name, Limits limits, LoopBuilder builder, @Nullable Machine machine) {
        this.machine = machine;
        Watchers watchers = new Watchers(limits.runaway());
        this.blocking = new BlockingWatch(limits.realTime(), watchers);
        builder.name(name)
                .realTimeLimit(limits.realTime())
                .onUncaughtException(uncaught::report)
                .listener(watchers);
        if (machine != null) {
            machine.configure(builder);
        }
        driver = builder.driver();
        driver.limitIterations(limits.runaway());
        log = watchers.newLog(driver.loop());
        uncaught.watch(driver.loop());
        blocking.start(driver.loop());
        exploring = machine == null ? () -> {} : machine.attachTo(driver.loop());
    }

    @Override
    public PhaseLoop loop() {
        return driver.loop();
    }

    @Override
    public LoopDriver driver() {
        return driver;
    }

    @Override
    public OrderLog log() {
        return log;
    }

    /** What happened in this run that would not in the plainest. */
    String explanation() {
        return machine == null ? Story.PLAINEST : machine.explanation();
    }

    @Override
    public void checkThread() {
        if (Thread.currentThread() != thread) {
            throw new ExtensionConfigurationException("The test runs on thread \""
                    + Thread.currentThread().getName() + "\", but its loop belongs to \"" + thread.getName()
                    + "\". Give it @Timeout(threadMode = SAME_THREAD): that interrupts a loop too, and the kit's"
                    + " limits end a hang.");
        }
    }

    @Override
    public void finish(boolean hasFailed) {
        List<Throwable> failures = new ArrayList<>();
        AssertionFailedError blocked = blocking.stop();
        if (blocked != null) {
            failures.add(blocked);
        }
        try (exploring;
                driver) {
            if (!hasFailed && failures.isEmpty() && loop().inLoop()) {
                driver.advanceBy(Duration.ZERO);
                Leaks.assertNone(loop(), loop().inLoop() ? loop().activeResources() : List.of());
            }
        } catch (Throwable failure) {
            failures.add(failure);
        } finally {
            failures.addAll(uncaught.stopWatching());
        }
        if (!failures.isEmpty()) {
            throw Failures.rethrow(explain(TestLoop.combined(failures)));
        }
        if (machine != null && !hasFailed) {
            machine.choices.checkAllFitted();
        }
    }

    @Override
    public Throwable explain(Throwable failure) {
        AssertionFailedError blocked = blocking.failure();
        if (blocked != null) {
            blocked.addSuppressed(failure);
        }
        Throwable explained = withTiming(blocked == null ? failure : blocked);
        Sites.samplingNote(loop())
                .filter(note -> !String.valueOf(explained.getMessage()).contains(note))
                .ifPresent(note -> explained.addSuppressed(new Note(note)));
        return explained;
    }

    /** Adds to a failure the token that replays it, and keeps what an IDE needs for its diff. */
    private Throwable withTiming(Throwable failure) {
        if (machine == null || failure instanceof TestAbortedException) {
            return failure;
        }
        String message = "Under timing \"" + machine.choices.token() + "\" (" + explanation() + "): "
                + (failure instanceof AssertionError ? failure.getMessage() : failure);
        return failure instanceof AssertionFailedError compared && compared.isExpectedDefined()
                ? new AssertionFailedError(message, compared.getExpected(), compared.getActual(), failure)
                : new AssertionFailedError(message, failure);
    }

    /** A sentence to add to an exception that is not ours to change. */
    private static final class Note extends Exception {
        private static final long serialVersionUID = 1;

        Note(String text) {
            super(text, null, false, false);
        }
    }
}
