package io.phaseloop.test;

import static io.phaseloop.spi.Arguments.required;

import io.phaseloop.Phase;
import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A label that {@link OrderLog#assertSteps} expects, with its phase and time if they matter:
 * {@code step("retry").in(Phase.TIMERS).at(100)}. Immutable, so any thread may use it.
 */
public final class Step {
    private static final int MILLI_SCALE = 6;

    private final String label;
    private final @Nullable Phase phase;
    private final @Nullable Duration time;

    private Step(String label, @Nullable Phase phase, @Nullable Duration time) {
        this.label = label;
        this.phase = phase;
        this.time = time;
    }

    /** Expects this label, in any phase and at any time. */
    public static Step step(String label) {
        return new Step(required(label, "step", "label"), null, null);
    }

    /** Also expects this phase. */
    public Step in(Phase phase) {
        return new Step(label, required(phase, "in", "phase"), time);
    }

    /** Also expects this virtual time, in milliseconds since the loop began. */
    public Step at(long millis) {
        return at(Duration.ofMillis(millis));
    }

    /** Like {@link #at(long)}. */
    public Step at(Duration time) {
        return new Step(label, phase, required(time, "at", "time"));
    }

    boolean matches(OrderLog.Entry entry) {
        return label.equals(entry.label())
                && (phase == null || phase == entry.phase())
                && (time == null || time.equals(entry.time()));
    }

    /** The entry in as much detail as this step has, so that a diff of the two shows only what is wrong. */
    Step alike(OrderLog.Entry entry) {
        return new Step(entry.label(), phase == null ? null : entry.phase(), time == null ? null : entry.time());
    }

    @Override
    public String toString() {
        return label.replace("\n", "\\n").replace("\r", "\\r")
                + (phase == null ? "" : " in " + phase)
                + (time == null ? "" : " at " + millis(time) + " ms");
    }

    private static String millis(Duration time) {
        return BigDecimal.valueOf(time.toNanos(), MILLI_SCALE)
                .stripTrailingZeros()
                .toPlainString();
    }
}
