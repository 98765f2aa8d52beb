package io.phaseloop.micrometer;

import io.phaseloop.ContextCarrier;
import io.phaseloop.Registration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * Carries the whole MDC around another carrier, whose tracer may write to it.
 *
 * <p>Micrometer's own accessor for the MDC is not used. In the global registry it would make Reactor clear the MDC of
 * every subscriber that has not put it in its context.
 */
record MdcCarrier(ContextCarrier inner) implements ContextCarrier {
    @Override
    public Captured capture() {
        Map<String, String> entries = MDC.getCopyOfContextMap();
        Captured rest = inner.capture();
        return () -> {
            Map<String, String> outer = MDC.getCopyOfContextMap();
            set(entries);
            Registration entered = rest.enter();
            return () -> {
                try {
                    entered.close();
                } finally {
                    set(outer);
                }
            };
        };
    }

    private static void set(@Nullable Map<String, String> entries) {
        if (entries == null) {
            MDC.clear();
        } else {
            MDC.setContextMap(entries);
        }
    }
}
