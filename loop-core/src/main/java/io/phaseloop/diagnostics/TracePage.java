package io.phaseloop.diagnostics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.stream.Stream;

/**
 * Fills the page's template with its style, its script and a trace. Users' text reaches the page only inside JSON
 * strings, in which nothing that HTML could read as markup is left, and the script shows it only as text nodes.
 */
final class TracePage {
    private TracePage() {}

    static String render(Trace trace) {
        // The data goes in last, so that a label which looks like a placeholder is left alone.
        return resource("trace.html")
                .replace("/*STYLE*/", resource("trace.css"))
                .replace("/*SCRIPT*/", resource("trace.js"))
                .replace("/*DATA*/", data(trace));
    }

    private static String data(Trace trace) {
        return "{\"loop\":" + quote(Texts.visible(trace.loopName)) + ",\"dropped\":" + trace.dropped() + ",\"rows\":"
                + trace.entries().stream().map(TracePage::row).collect(joining(",\n", "[\n", "]")) + "}";
    }

    /** In the order in which the script unpacks it. */
    private static String row(TraceEntry entry) {
        StackTraceElement site = entry.origin().site();
        String texts = Stream.of(
                        Texts.phase(entry.phase()),
                        Texts.millis(entry.time()),
                        Texts.duration(entry),
                        Texts.label(entry),
                        Texts.kind(entry),
                        Texts.site(entry),
                        site == null ? "" : Texts.visible(site.getClassName() + "." + site.getMethodName()))
                .map(TracePage::quote)
                .collect(joining(","));
        return "[" + entry.serial() + "," + entry.iteration() + ","
                + entry.origin().cause() + "," + texts + "]";
    }

    private static String quote(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (int i = 0; i < text.length(); i++) {
            char unit = text.charAt(i);
            if (unit < ' ' || unit > '~' || "\"\\<>&".indexOf(unit) >= 0) {
                json.append(Texts.escape(unit));
            } else {
                json.append(unit);
            }
        }
        return json.append('"').toString();
    }

    private static String resource(String name) {
        try (InputStream in = requireNonNull(TracePage.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
