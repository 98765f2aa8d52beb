package io.phaseloop.micrometer;

import static io.phaseloop.spi.Arguments.required;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.phaseloop.LoopMetrics;
import io.phaseloop.PhaseLoop;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * A loop's {@linkplain LoopMetrics figures} as meters named {@code phaseloop.*}, with the loop's name in the tag
 * {@code loop}. They are read when the registry asks, and cost the loop nothing.
 */
public final class LoopMeters implements MeterBinder {
    private static final double NANOS_PER_SECOND = 1e9;

    private final LoopMetrics metrics;
    private final Tags tags;

    /** The meters of this loop. */
    public LoopMeters(PhaseLoop loop) {
        this.metrics = required(loop, "LoopMeters", "loop").metrics();
        this.tags = Tags.of("loop", loop.name());
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        Meters meters = new Meters(registry, metrics, tags);
        meters.count("iterations", null, "Iterations begun", LoopMetrics::iterations);
        meters.count("active", "seconds", "Time awake", loop -> loop.activeNanos() / NANOS_PER_SECOND);
        meters.count("idle", "seconds", "Time asleep in the poll phase", loop -> loop.idleNanos() / NANOS_PER_SECOND);
        meters.count("tasks.refused", null, "Tasks that the loop has refused", LoopMetrics::refusedTasks);
        meters.count(
                "errors.uncaught", null, "Uncaught exceptions and unhandled rejections", LoopMetrics::uncaughtErrors);
        meters.level("tasks.waiting", "Tasks from other threads that wait for a poll phase", LoopMetrics::inboxDepth);
        meters.level("offloads.waiting", "Offloaded work that waits for a thread", LoopMetrics::waitingOffloads);
        meters.level("stalled", "1 while the loop is stalled", loop -> loop.isStalled() ? 1 : 0);
        meters.time("timer.lateness", "How late the most recent timer ran", LoopMetrics::timerLatenessNanos);
        meters.time("timer.lateness.max", "How late the latest timer ever ran", LoopMetrics::maxTimerLatenessNanos);
    }

    private record Meters(MeterRegistry registry, LoopMetrics metrics, Tags tags) {
        private static final String PREFIX = "phaseloop.";

        void count(String name, @Nullable String unit, String description, ToDoubleFunction<LoopMetrics> figure) {
            FunctionCounter.builder(PREFIX + name, metrics, figure)
                    .baseUnit(unit)
                    .description(description)
                    .tags(tags)
                    .register(registry);
        }

        void level(String name, String description, ToDoubleFunction<LoopMetrics> figure) {
            Gauge.builder(PREFIX + name, metrics, figure)
                    .description(description)
                    .tags(tags)
                    .register(registry);
        }

        void time(String name, String description, ToDoubleFunction<LoopMetrics> nanos) {
            TimeGauge.builder(PREFIX + name, metrics, NANOSECONDS, nanos)
                    .description(description)
                    .tags(tags)
                    .register(registry);
        }
    }
}
