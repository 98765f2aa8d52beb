package io.phaseloop.blockhound;

import io.phaseloop.spi.LoopPort;
import java.util.List;
import java.util.Map;
import reactor.blockhound.BlockHound;
import reactor.blockhound.integration.BlockHoundIntegration;

/** Tells BlockHound that a loop's callbacks must not block, and where the loop itself may. */
public final class LoopIntegration implements BlockHoundIntegration {
    /** The methods in which a loop waits for work, takes a pool's lock, writes its log or lets its sockets linger. */
    static final Map<String, List<String>> MAY_BLOCK = Map.of(
            "io.phaseloop.internal.phase.RealPace", List.of("await", "backOff"),
            "io.phaseloop.internal.phase.VirtualPace", List.of("await"),
            // For a loop that is already inside the above when BlockHound is installed.
            "io.phaseloop.internal.phase.Arrivals", List.of("sleep", "spinOnce"),
            "io.phaseloop.internal.bridge.Offloads$Job", List.of("start"),
            "io.phaseloop.internal.engine.Engine", List.of("finish"),
            "io.phaseloop.internal.Log", List.of("warn"));

    /** For the service loader. */
    public LoopIntegration() {}

    @Override
    public void applyTo(BlockHound.Builder builder) {
        // Any thread may run a loop for a while, so BlockHound must ask at each call and not once for each thread.
        builder.addDynamicThreadPredicate(thread -> true);
        builder.nonBlockingThreadPredicate(others -> others.or(thread -> LoopPort.isInCallback()));
        MAY_BLOCK.forEach((type, methods) -> methods.forEach(method -> builder.allowBlockingCallsInside(type, method)));
    }
}
