package io.phaseloop.test;

import io.phaseloop.Origin;
import io.phaseloop.internal.CallSites;
import org.jspecify.annotations.Nullable;

/** Names a call in a message. */
final class Sites {
    private Sites() {}

    /** Such as {@code setTimeout at Foo.java:12}. */
    static String describe(Origin origin) {
        return describe(origin.kind(), origin.site());
    }

    static String describe(String call, @Nullable StackTraceElement site) {
        return site == null ? call : call + " at " + CallSites.describe(site);
    }
}
