package io.phaseloop.test;

import io.phaseloop.ActiveResource;
import io.phaseloop.LoopBuilder;
import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.VirtualClock;
import io.phaseloop.diagnostics.TraceRecorder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** One run of a test or scenario: a fresh virtual loop, what watches it, and the checks at its end. Loop thread only. */
final class Trial {
    private static final int MOST_LEAKS_NAMED = 20;

    private final LoopDriver driver;
    private final OrderLog log;
    private final UncaughtErrors uncaught = new UncaughtErrors();
    private final @Nullable Machine machine;

    /** With no choices, the clock never stalls and offloaded work runs freely on the usual pool. */
    Trial(String name, Limits limits, @Nullable Choices choices) {
        TraceRecorder recorder = new TraceRecorder();
        LoopBuilder builder = PhaseLoop.builder()
                .name(name)
                .realTimeLimit(limits.realTime())
                .onUncaughtException(uncaught::report)
                .listener(recorder)
                .listener(new RunawayGuard(limits.runaway()));
        machine = choices == null ? null : new Machine(choices, limits.realTime());
        if (machine != null) {
            builder.clock(new VirtualClock(machine)).listener(machine).offloadExecutor(machine);
        }
        driver = builder.driver();
        driver.limitIterations(limits.runaway());
        log = new OrderLog(driver, recorder);
        uncaught.watch(driver.loop());
    }

    PhaseLoop loop() {
        return driver.loop();
    }

    LoopDriver driver() {
        return driver;
    }

    OrderLog log() {
        return log;
    }

    /** What happened in this run that would not in the plainest. */
    String explanation() {
        return machine == null ? Story.PLAINEST : machine.explanation();
    }

    /** Ends the loop, and throws whatever went wrong that has not been thrown yet. */
    void finish(boolean hasFailed) {
        List<Throwable> failures = new ArrayList<>();
        try (driver) {
            if (!hasFailed && loop().inLoop()) {
                driver.advanceBy(Duration.ZERO);
                checkNothingIsLeft();
            }
        } catch (Throwable failure) {
            failures.add(failure);
        } finally {
            failures.addAll(uncaught.stopWatching());
        }
        if (!failures.isEmpty()) {
            Throwable first = failures.get(0);
            failures.subList(1, failures.size()).forEach(first::addSuppressed);
            throw unchecked(withTiming(first));
        }
        if (machine != null && !hasFailed) {
            machine.choices.checkAllFitted();
        }
    }

    private void checkNothingIsLeft() {
        List<ActiveResource> left = loop().inLoop() ? loop().activeResources() : List.of();
        if (!left.isEmpty()) {
            throw new AssertionFailedError(left.size() + " thing(s) were left behind that keep " + loop() + " alive:"
                    + left.stream()
                            .limit(MOST_LEAKS_NAMED)
                            .map(leak -> "\n  " + leak)
                            .collect(Collectors.joining())
                    + "\nAdvance the loop until they end, or cancel, close or unref() them.");
        }
    }

    /** Adds to a failure the token that replays it, and keeps what an IDE needs for its diff. */
    Throwable withTiming(Throwable failure) {
        if (machine == null || failure instanceof TestAbortedException) {
            return failure;
        }
        String message = "Under timing \"" + machine.choices.token() + "\" (" + explanation() + "): "
                + (failure instanceof AssertionError ? failure.getMessage() : failure);
        return failure instanceof AssertionFailedError compared && compared.isExpectedDefined()
                ? new AssertionFailedError(message, compared.getExpected(), compared.getActual(), failure)
                : new AssertionFailedError(message, failure);
    }

    /** Throws the failure as it is, checked or not, as the loop does. */
    @SuppressWarnings("unchecked")
    static <E extends Throwable> RuntimeException unchecked(Throwable failure) throws E {
        throw (E) failure;
    }
}
