package io.phaseloop.diagnostics;

import io.phaseloop.Phase;
import io.phaseloop.internal.CallSites;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Locale;

/** How a trace's values read, the same in the table and on the page. */
final class Texts {
    private Texts() {}

    static String phase(Phase phase) {
        return phase == Phase.NEXT_TICK ? "nextTick" : phase.name().toLowerCase(Locale.ROOT);
    }

    static String millis(Duration duration) {
        long micros = duration.toNanos() / 1000;
        return micros / 1000 + "." + Long.toString(1000 + micros % 1000).substring(1);
    }

    static String duration(TraceEntry entry) {
        return entry.duration() == null ? "running" : millis(entry.duration());
    }

    static String label(TraceEntry entry) {
        return entry.label() == null ? "" : visible(entry.label());
    }

    static String kind(TraceEntry entry) {
        return visible(entry.origin().kind());
    }

    static String site(TraceEntry entry) {
        StackTraceElement site = entry.origin().site();
        return site == null ? "" : visible(CallSites.describe(site));
    }

    /** Spells out the characters that would break a line, steer a terminal or turn the text around. */
    static String visible(String text) {
        StringBuilder shown = new StringBuilder();
        text.codePoints().forEach(point -> {
            switch (point) {
                case '\n' -> shown.append("\\n");
                case '\r' -> shown.append("\\r");
                case '\t' -> shown.append("\\t");
                default -> shown.append(steers(point) ? escape((char) point) : Character.toString(point));
            }
        });
        return shown.toString();
    }

    static String escape(char unit) {
        return "\\u" + HexFormat.of().toHexDigits(unit);
    }

    private static boolean steers(int point) {
        return switch (Character.getType(point)) {
            case Character.CONTROL, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR, Character.SURROGATE ->
                true;
            // Those of the format characters that set a direction. The others join emoji and letters.
            case Character.FORMAT ->
                Character.getDirectionality(point) >= Character.DIRECTIONALITY_LEFT_TO_RIGHT_EMBEDDING;
            default -> false;
        };
    }
}
