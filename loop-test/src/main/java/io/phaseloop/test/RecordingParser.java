package io.phaseloop.test;

import io.phaseloop.Phase;
import io.phaseloop.test.NodeRecording.Mark;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads the text of a {@link NodeRecording}, whose format {@code docs/checking-a-port.md} gives. */
record RecordingParser(String name) {
    private static final int VERSION = 1;
    private static final Pattern HEADER = Pattern.compile("phaseloop-recording\\s+([1-9]\\d{0,8})");
    private static final Pattern END = Pattern.compile("end\\s+(\\d{1,9})");
    private static final Pattern MARK = Pattern.compile(
            "(?<phase>main|timers|poll|check)\\s+(?<queue>callback|nextTick|microtask)\\s+"
                    + "(?:(?<ticks>\\d{1,9})\\s+(?<microtasks>\\d{1,9})|-\\s+-)\\s+\"(?<label>(?:[^\"\\\\]++|\\\\.)*+)\"");

    private record Line(int number, String text) {}

    List<Mark> parse(String content) {
        List<String> all = content.replaceFirst("^\uFEFF", "").lines().toList();
        List<Line> lines = IntStream.range(0, all.size())
                .mapToObj(index -> new Line(index + 1, all.get(index).strip()))
                .filter(line -> !line.text.isEmpty() && !line.text.startsWith("#"))
                .toList();
        if (lines.isEmpty()) {
            throw fault("is empty. Run the Node program again, and let it exit.");
        }
        checkHeader(lines.get(0));
        Matcher end = END.matcher(lines.get(lines.size() - 1).text);
        if (!end.matches()) {
            throw fault("is cut short, or has text after its end: the last line is not \"end\" and a count."
                    + " Record it again.");
        }
        List<Mark> marks =
                lines.subList(1, lines.size() - 1).stream().map(this::mark).toList();
        if (marks.size() != Integer.parseInt(end.group(1))) {
            throw fault("is cut short or was edited: it has " + marks.size() + " mark(s), but its last line says "
                    + end.group(1) + ". Record it again.");
        }
        if (marks.isEmpty()) {
            throw fault("has no marks, so there is nothing to compare. Call mark() in the Node program.");
        }
        return marks;
    }

    private void checkHeader(Line first) {
        Matcher header = HEADER.matcher(first.text);
        if (!header.matches()) {
            throw fault("is not a recording, or is cut short: line " + first.number + " is not \"phaseloop-recording\""
                    + " and a version. Pass the file that phaseloop-mark.cjs wrote.");
        }
        if (Integer.parseInt(header.group(1)) > VERSION) {
            throw fault("is of version " + header.group(1) + ", but this kit reads up to version " + VERSION
                    + ". Upgrade loop-test, or record it again with the script in this one's jar.");
        }
    }

    private Mark mark(Line line) {
        Matcher parts = MARK.matcher(line.text);
        if (!parts.matches()) {
            throw notAMark(line);
        }
        try {
            String label = parts.group("label").translateEscapes();
            return new Mark(label, parts.group("ticks") == null ? null : place(parts));
        } catch (IllegalArgumentException badEscape) {
            throw notAMark(line);
        }
    }

    private static Place place(Matcher parts) {
        Phase phase = Phase.valueOf(parts.group("phase").toUpperCase(Locale.ROOT));
        Phase queue = switch (parts.group("queue")) {
            case "nextTick" -> Phase.NEXT_TICK;
            case "microtask" -> Phase.MICROTASK;
            default -> phase;
        };
        return new Place(
                phase, queue, Integer.parseInt(parts.group("ticks")), Integer.parseInt(parts.group("microtasks")));
    }

    private IllegalArgumentException notAMark(Line line) {
        return fault("has no mark on line " + line.number + ": " + line.text
                + "\nA mark is a phase, a queue, two counts and a label in quotes. Record it again.");
    }

    private IllegalArgumentException fault(String problem) {
        return new IllegalArgumentException(name + " " + problem);
    }
}
