package io.phaseloop.internal;

import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** The library's one logger. A class of its own, so that logging starts up only when there is something to say. */
public final class Log {
    private static final Logger LOGGER = System.getLogger("io.phaseloop");

    private Log() {}

    public static void warn(String message) {
        LOGGER.log(Level.WARNING, message);
    }

    public static void warn(String message, @Nullable Throwable cause) {
        LOGGER.log(Level.WARNING, message, cause);
    }

    /** The frames as the lines of a stack trace, each after a line break. */
    public static String lines(StackTraceElement[] stack) {
        StringBuilder text = new StringBuilder();
        for (StackTraceElement frame : stack) {
            text.append(System.lineSeparator()).append("\tat ").append(frame);
        }
        return text.toString();
    }
}
