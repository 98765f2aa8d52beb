package io.phaseloop.diagnostics;

import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/** Lays a trace out as text. The label comes last, so that its length and script cannot shift another column. */
final class TraceTable {
    private static final List<Column> COLUMNS = List.of(
            new Column("#", true, entry -> Long.toString(entry.serial())),
            new Column("iter", true, entry -> Long.toString(entry.iteration())),
            new Column("phase", false, entry -> Texts.phase(entry.phase())),
            new Column("at ms", true, entry -> Texts.millis(entry.time())),
            new Column("took ms", true, Texts::duration),
            new Column(
                    "cause",
                    true,
                    entry -> entry.origin().cause() == 0
                            ? ""
                            : "#" + entry.origin().cause()),
            new Column("scheduled by", false, Texts::kind),
            new Column("site", false, Texts::site),
            new Column("label", false, Texts::label));

    private TraceTable() {}

    static String render(Trace trace) {
        List<List<String>> columns =
                COLUMNS.stream().map(column -> column.cells(trace)).toList();
        StringJoiner table = new StringJoiner("\n");
        if (trace.dropped() > 0) {
            table.add("(" + trace.dropped() + " earlier callback(s) not kept)");
        }
        for (int row = 0; row <= trace.entries().size(); row++) {
            StringJoiner line = new StringJoiner("  ");
            for (List<String> cells : columns) {
                line.add(cells.get(row));
            }
            table.add(line.toString().stripTrailing());
        }
        return table.toString();
    }

    private record Column(String heading, boolean alignsRight, Function<TraceEntry, String> text) {
        /** The heading and the values, all of one width. */
        List<String> cells(Trace trace) {
            List<String> cells = new ArrayList<>(List.of(heading));
            trace.entries().stream().map(text).forEach(cells::add);
            int width = cells.stream().mapToInt(String::length).max().orElseThrow();
            cells.replaceAll(cell -> {
                String padding = " ".repeat(width - cell.length());
                return alignsRight ? padding + cell : cell + padding;
            });
            return cells;
        }
    }
}
