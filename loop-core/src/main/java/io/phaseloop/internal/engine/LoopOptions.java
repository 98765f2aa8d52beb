package io.phaseloop.internal.engine;

import io.phaseloop.ContextCarrier;
import io.phaseloop.LoopBuilder;
import io.phaseloop.LoopClock;
import io.phaseloop.LoopListener;
import io.phaseloop.internal.run.Handlers;
import io.phaseloop.internal.run.Time;
import io.phaseloop.internal.thread.Mode;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** What a {@link LoopBuilder} had been told when it made one loop. */
@SuppressWarnings("doclint:missing") // The builder's methods say what each means.
public record LoopOptions(
        String name,
        Mode mode,
        LoopClock clock,
        Time time,
        Handlers handlers,
        List<LoopListener> listeners,
        @Nullable ContextCarrier carrier,
        @Nullable Executor offloadExecutor,
        long inboxLimit,
        Duration closeGracePeriod,
        Duration stallThreshold,
        Duration realTimeLimit,
        Duration spin) {}
