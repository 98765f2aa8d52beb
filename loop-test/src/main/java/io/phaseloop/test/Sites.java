package io.phaseloop.test;

import io.phaseloop.Origin;

/** Names a call in a message. */
final class Sites {
    private Sites() {}

    /** Such as {@code setTimeout at Foo.java:12}. */
    static String describe(Origin origin) {
        StackTraceElement site = origin.site();
        return site == null ? origin.kind() : origin.kind() + " at " + site.getFileName() + ":" + site.getLineNumber();
    }
}
