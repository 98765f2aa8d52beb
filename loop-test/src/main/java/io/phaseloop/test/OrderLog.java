package io.phaseloop.test;

import static io.phaseloop.spi.Arguments.required;

import io.phaseloop.LoopDriver;
import io.phaseloop.LoopPort;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.diagnostics.Trace;
import io.phaseloop.diagnostics.TraceRecorder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Records labels as a test's callbacks run, and asserts their order, phase and virtual time. A test or a scenario is
 * given one. It belongs to the loop's thread.
 *
 * <p>A failed assertion shows expected against actual, and saves the loop's trace as a page whose path it gives.
 */
public final class OrderLog {
    private final LoopDriver driver;
    private final TraceRecorder recorder;
    private final List<Entry> entries = new ArrayList<>();

    OrderLog(LoopDriver driver, TraceRecorder recorder) {
        this.driver = driver;
        this.recorder = recorder;
    }

    /** Records the label, as {@link String#valueOf(Object)} gives it, here and now. */
    public void record(Object label) {
        PhaseLoop loop = driver.loop();
        LoopPort.of(loop).checkThread("record");
        String text = String.valueOf(label);
        entries.add(new Entry(
                text, loop.metrics().iterations(), loop.phase(), driver.clock().elapsed()));
        Trace.label(text);
    }

    /** A callback that records the label each time it runs, in whichever phase that is. */
    public Runnable recording(String label) {
        required(label, "recording", "label");
        return () -> record(label);
    }

    /** What has been recorded so far. */
    public List<Entry> entries() {
        return List.copyOf(entries);
    }

    /** The labels recorded so far. */
    public List<String> labels() {
        return entries.stream().map(Entry::label).toList();
    }

    /** Asserts that exactly these labels have been recorded, in this order. It does not advance the loop. */
    public void assertOrder(String... labels) {
        assertSteps(Arrays.stream(labels).map(Step::step).toArray(Step[]::new));
    }

    /** Like {@link #assertOrder}, and also asserts each phase and time that a step gives. */
    public void assertSteps(Step... steps) {
        int common = Math.min(steps.length, entries.size());
        int matching = IntStream.range(0, common)
                .filter(i -> !steps[i].matches(entries.get(i)))
                .findFirst()
                .orElse(common);
        if (matching < steps.length || matching < entries.size()) {
            throw new OrderMismatch(List.of(steps), entries, matching)
                    .toError(driver.loop().name(), recorder.trace());
        }
    }

    /**
     * One recorded label. Any thread may read it.
     *
     * @param label the text
     * @param iteration the loop's iteration, or 0 before the first
     * @param phase where it was recorded
     * @param time when, on the virtual clock
     */
    public record Entry(String label, long iteration, Phase phase, Duration time) {
        @Override
        public String toString() {
            return Step.step(label).in(phase).at(time) + ", iteration " + iteration;
        }
    }
}
