package io.phaseloop.internal;

import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the user's line on a stack, past our own frames and those of the libraries that we adapt. */
public final class CallSites {
    // Frames below this one belong to whoever started the loop, not to the callback.
    private static final String LOOP_FLOOR = "io.phaseloop.CallbackRunner";

    /** Each with its {@code internal} package. Others below these, such as our examples, count as a user's. */
    private static final Set<String> OWN_PACKAGES = Set.of(
            "io.phaseloop",
            "io.phaseloop.coroutines",
            "io.phaseloop.diagnostics",
            "io.phaseloop.events",
            "io.phaseloop.fs",
            "io.phaseloop.function",
            "io.phaseloop.net",
            "io.phaseloop.reactor",
            "io.phaseloop.rxjava",
            "io.phaseloop.spi",
            "io.phaseloop.stream",
            "io.phaseloop.test");

    private static final List<String> LIBRARY_PREFIXES = List.of(
            "java.",
            "javax.",
            "jdk.",
            "com.sun.",
            "io.netty.",
            "sun.",
            "kotlin.",
            "kotlinx.",
            "reactor.",
            "io.reactivex.",
            "org.reactivestreams.");

    private CallSites() {}

    /** The nearest user frame within the current callback, or null if only library code is running in it. */
    public static @Nullable StackTraceElement nearest() {
        return StackWalker.getInstance()
                .walk(frames -> frames.takeWhile(frame -> !frame.getClassName().equals(LOOP_FLOOR))
                        .filter(frame -> isUserClass(frame.getClassName()))
                        .findFirst())
                .map(StackFrame::toStackTraceElement)
                .orElse(null);
    }

    /** The short form, such as {@code Poller.java:41}, or the method where the class has no debug information. */
    public static String describe(StackTraceElement site) {
        return site.getFileName() == null || site.getLineNumber() < 0
                ? site.getClassName() + "." + site.getMethodName()
                : site.getFileName() + ":" + site.getLineNumber();
    }

    public static boolean isUserClass(String className) {
        for (String prefix : LIBRARY_PREFIXES) {
            if (className.startsWith(prefix)) {
                return false;
            }
        }
        String inPackage = className.substring(0, Math.max(0, className.lastIndexOf('.')));
        return !OWN_PACKAGES.contains(inPackage.replace(".internal", ""));
    }
}
