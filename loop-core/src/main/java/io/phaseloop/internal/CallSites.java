package io.phaseloop.internal;

import io.phaseloop.spi.LibraryCode;
import java.lang.StackWalker.StackFrame;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the user's line on a stack, past our own frames and those of the libraries that we adapt. */
public final class CallSites {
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

    /** Enough to get past the loop's own frames in one batch. */
    private static final int USUAL_DEPTH = 16;

    private static final StackWalker WALKER =
            StackWalker.getInstance(Set.of(StackWalker.Option.RETAIN_CLASS_REFERENCE), USUAL_DEPTH);

    private static final ClassValue<Boolean> IS_USERS = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            return LIBRARY_PREFIXES.stream().noneMatch(type.getName()::startsWith)
                    && (type.getPackage() == null || !type.getPackage().isAnnotationPresent(LibraryCode.class));
        }
    };

    private CallSites() {}

    /** The nearest user frame within the current callback, or null if only library code is running in it. */
    public static @Nullable StackTraceElement nearest() {
        return WALKER.walk(frames -> frames.takeWhile(frame -> !Floor.class.isAssignableFrom(frame.getDeclaringClass()))
                        .filter(frame -> isUserClass(frame.getDeclaringClass()))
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

    public static boolean isUserClass(Class<?> type) {
        return IS_USERS.get(type);
    }

    /** Marks the class that calls callbacks. The frames below its own belong to whoever started the loop. */
    public interface Floor {}
}
