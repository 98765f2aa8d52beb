package io.phaseloop.test;

import io.phaseloop.diagnostics.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.opentest4j.AssertionFailedError;

/** The report of a failed order assertion, in which the first {@code matching} steps were as expected. */
record OrderMismatch(List<Step> expected, List<OrderLog.Entry> actual, int matching) {
    private static final int ROWS_AROUND = 20;
    private static final int LONGEST_NAME = 80;

    AssertionFailedError toError(String testName, Trace trace) {
        String message = "The order differs at step " + (matching + 1) + ".\n" + table() + save(testName, trace);
        String expectedLines = expected.stream().map(Step::toString).collect(Collectors.joining("\n"));
        String actualLines =
                IntStream.range(0, actual.size()).mapToObj(this::diffLine).collect(Collectors.joining("\n"));
        return new AssertionFailedError(message, expectedLines, actualLines);
    }

    private String diffLine(int index) {
        OrderLog.Entry entry = actual.get(index);
        Step model = index < expected.size() ? expected.get(index) : Step.step(entry.label());
        return model.alike(entry).toString();
    }

    private String table() {
        int from = Math.max(0, matching - ROWS_AROUND);
        int rows = Math.max(expected.size(), actual.size());
        int to = Math.min(rows, matching + ROWS_AROUND);
        int width =
                IntStream.range(from, to).map(i -> cell(expected, i).length()).reduce("expected".length(), Math::max);
        String row = "%s %" + Integer.toString(to).length() + "s  %-" + width + "s  %s\n";
        StringBuilder table = new StringBuilder(row.formatted(" ", "", "expected", "actual"));
        for (int i = from; i < to; i++) {
            table.append(row.formatted(i == matching ? ">" : " ", i + 1, cell(expected, i), cell(actual, i)));
        }
        return table + (to < rows ? "  and " + (rows - to) + " more\n" : "");
    }

    private static String cell(List<?> column, int index) {
        return index < column.size() ? column.get(index).toString() : "(nothing)";
    }

    private static String save(String testName, Trace trace) {
        String name =
                testName.substring(0, Math.min(testName.length(), LONGEST_NAME)).replaceAll("\\W", "-");
        try {
            Path page = Files.createTempFile("phaseloop-" + name + "-", ".html");
            return "Trace: " + trace.saveHtml(page).toUri();
        } catch (IOException e) {
            return "The trace could not be saved: " + e;
        }
    }
}
