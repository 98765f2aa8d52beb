package io.phaseloop.test;

import static io.phaseloop.spi.Arguments.required;

import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.diagnostics.Trace;
import io.phaseloop.diagnostics.TraceRecorder;
import io.phaseloop.spi.LoopPort;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Records labels as a test's callbacks run, and asserts their order, phase and virtual time. A test or a scenario is
 * given one. Any thread may read it and assert.
 *
 * <p>A failed assertion shows expected against actual, and saves the loop's trace as a page whose path it gives.
 */
public final class OrderLog {
    private final PhaseLoop loop;
    private final TraceRecorder recorder;
    private final Drains drains;
    private final long startNanos;

    /** Guarded by the lock, because the test of a shared loop asserts from another thread. */
    private final List<Mark> marks = new ArrayList<>();

    OrderLog(PhaseLoop loop, TraceRecorder recorder, Drains drains) {
        this.loop = loop;
        this.recorder = recorder;
        this.drains = drains;
        this.startNanos = loop.clock().nanoTime();
    }

    /** Loop thread only. Records the label, as {@link String#valueOf(Object)} gives it, here and now. */
    public synchronized void record(Object label) {
        LoopPort.of(loop).checkThread("record");
        String text = String.valueOf(label);
        Duration time = Duration.ofNanos(loop.clock().nanoTime() - startNanos);
        Entry entry = new Entry(text, loop.metrics().iterations(), loop.phase(), time);
        marks.add(new Mark(entry, drains.place(entry.phase()), drains.running()));
        Trace.label(text);
    }

    /** A callback that records the label each time it runs, in whichever phase that is. */
    public Runnable recording(String label) {
        required(label, "recording", "label");
        return () -> record(label);
    }

    /** What has been recorded so far. */
    public List<Entry> entries() {
        return marks().stream().map(Mark::entry).toList();
    }

    /** The labels recorded so far. */
    public List<String> labels() {
        return entries().stream().map(Entry::label).toList();
    }

    /** Asserts that exactly these labels have been recorded, in this order. It does not advance the loop. */
    public void assertOrder(String... labels) {
        assertSteps(Arrays.stream(labels).map(Step::step).toArray(Step[]::new));
    }

    /** Like {@link #assertOrder}, and also asserts each phase and time that a step gives. */
    public void assertSteps(Step... steps) {
        List<Entry> entries = entries();
        int common = Math.min(steps.length, entries.size());
        int matching = IntStream.range(0, common)
                .filter(i -> !steps[i].matches(entries.get(i)))
                .findFirst()
                .orElse(common);
        if (matching < steps.length || matching < entries.size()) {
            throw new OrderMismatch(List.of(steps), entries, matching).toError(loop.name(), recorder.trace());
        }
    }

    synchronized List<Mark> marks() {
        return List.copyOf(marks);
    }

    Trace trace() {
        return recorder.trace();
    }

    /** An entry, its place in the drain, and the serial of the callback that recorded it. */
    record Mark(Entry entry, Place place, long serial) {}

    /**
     * One recorded label. Any thread may read it.
     *
     * @param label the text
     * @param iteration the loop's iteration, or 0 before the first
     * @param phase where it was recorded
     * @param time when, on the loop's clock, since the test began
     */
    public record Entry(String label, long iteration, Phase phase, Duration time) {
        @Override
        public String toString() {
            return Step.step(label).in(phase).at(time) + ", iteration " + iteration;
        }
    }
}
