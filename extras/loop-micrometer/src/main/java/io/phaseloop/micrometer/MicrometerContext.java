package io.phaseloop.micrometer;

import static io.phaseloop.spi.Arguments.required;

import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import io.phaseloop.ContextCarrier;
import io.phaseloop.LoopBuilder;

/**
 * Makes thread-local state follow a request across a loop's callbacks, promises, offloaded work and error handlers.
 *
 * <pre>{@code
 * PhaseLoop loop = PhaseLoop.builder().contextCarrier(MicrometerContext.carrier()).start();
 * }</pre>
 */
public final class MicrometerContext {
    private MicrometerContext() {}

    /**
     * For {@link LoopBuilder#contextCarrier}. It carries SLF4J's MDC, if SLF4J is there, and each thread-local in
     * Micrometer's global registry, the current observation among them. One that is registered later is carried from then
     * on.
     */
    public static ContextCarrier carrier() {
        return carrier(ContextRegistry.getInstance());
    }

    /** Like {@link #carrier()}, with the thread-locals of this registry. */
    public static ContextCarrier carrier(ContextRegistry registry) {
        ContextSnapshotFactory snapshots = ContextSnapshotFactory.builder()
                .contextRegistry(required(registry, "carrier", "registry"))
                .clearMissing(true)
                .build();
        ContextCarrier registered = () -> {
            ContextSnapshot snapshot = snapshots.captureAll();
            return () -> snapshot.setThreadLocals()::close;
        };
        return hasSlf4j() ? new MdcCarrier(registered) : registered;
    }

    private static boolean hasSlf4j() {
        try {
            Class.forName("org.slf4j.MDC", false, MicrometerContext.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}
