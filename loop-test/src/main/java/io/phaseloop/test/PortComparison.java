package io.phaseloop.test;

import io.phaseloop.diagnostics.Trace;
import io.phaseloop.diagnostics.TraceEntry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.opentest4j.AssertionFailedError;

/** One run of a port beside the recording of its original. The nth use of a label in one is the nth in the other. */
final class PortComparison {
    /** Puts first the run that agrees with Node for longest. */
    static final Comparator<PortComparison> CLOSEST =
            Comparator.<PortComparison>comparingInt(run -> -run.inOrder).thenComparingInt(run -> run.misplaced.size());

    private static final int MOST_MARKS_EXPLAINED = 3;
    private static final int LONGEST_CHAIN = 40;

    private final NodeRecording original;
    private final List<OrderLog.Mark> port;
    private final Trace trace;
    private final String token;
    private final List<Pair> pairs = new ArrayList<>();
    private final List<Pair> misplaced;

    /** How many marks come in Node's order before one does not. */
    private final int inOrder;

    private record Pair(NodeRecording.Mark node, OrderLog.@Nullable Mark ported) {
        boolean isMisplaced() {
            return ported != null && node.place() != null && !node.place().equals(ported.place());
        }

        int lateness() {
            return ported == null || node.place() == null ? 0 : ported.place().jobsAfter(node.place());
        }
    }

    PortComparison(NodeRecording original, OrderLog log, String token) {
        this.original = original;
        this.port = log.marks();
        this.trace = log.trace();
        this.token = token;
        Map<String, Deque<OrderLog.Mark>> uses = new HashMap<>();
        port.forEach(mark -> uses.computeIfAbsent(mark.entry().label(), label -> new ArrayDeque<>())
                .add(mark));
        for (NodeRecording.Mark node : original.marks) {
            pairs.add(new Pair(
                    node, uses.getOrDefault(node.label(), new ArrayDeque<>()).poll()));
        }
        int same = 0;
        while (same < Math.min(pairs.size(), port.size())
                && port.get(same).entry().label().equals(pairs.get(same).node.label())) {
            same++;
        }
        this.inOrder = same;
        // One extra job moves every mark after it in the drain, but moves furthest those that wait for it.
        this.misplaced = pairs.stream()
                .filter(Pair::isMisplaced)
                .sorted(Comparator.comparingInt(pair -> -pair.lateness()))
                .toList();
    }

    boolean matches() {
        return isInOrder() && misplaced.isEmpty();
    }

    private boolean isInOrder() {
        return inOrder == pairs.size() && inOrder == port.size();
    }

    AssertionFailedError toError(String coverage) {
        List<String> lines = new ArrayList<>();
        lines.add("The port differs from " + original.name + ".");
        List<Pair> explained = misplaced.stream().limit(MOST_MARKS_EXPLAINED).toList();
        explained.forEach(pair -> explainPlace(pair, lines));
        if (misplaced.size() > explained.size()) {
            lines.add("So did " + (misplaced.size() - explained.size()) + " more mark(s) come out of place.");
        }
        if (!isInOrder()) {
            explainOrder(explained, lines);
        }
        lines.add("That was under timing \"" + token + "\", the closest. " + coverage);
        return new AssertionFailedError(
                String.join("\n", lines),
                asLines(original.marks.stream()),
                asLines(port.stream().map(this::asRecorded)));
    }

    private void explainPlace(Pair pair, List<String> lines) {
        Place expected = pair.node.place();
        if (pair.ported != null && expected != null) {
            lines.add(quoted(pair.node.label()) + " came " + pair.ported.place().comparedTo(expected) + ": in "
                    + pair.ported.place() + ", where Node has it in " + expected + ".");
            addChain(pair.ported, lines);
        }
    }

    private void explainOrder(List<Pair> explained, List<String> lines) {
        OrderLog.Mark early = inOrder < port.size() ? port.get(inOrder) : null;
        Pair due = inOrder < pairs.size() ? pairs.get(inOrder) : null;
        lines.add("Step " + (inOrder + 1) + " is " + (due == null ? "the end" : quoted(due.node.label()))
                + " in Node, but "
                + (early == null ? "the end" : quoted(early.entry().label())) + " in the port."
                + (due != null && due.ported == null ? " The port never comes to it." : ""));
        Stream.of(due == null ? null : due.ported, early)
                .filter(mark -> mark != null && explained.stream().noneMatch(pair -> mark.equals(pair.ported)))
                .forEach(mark -> addChain(mark, lines));
    }

    private void addChain(OrderLog.Mark mark, List<String> lines) {
        Map<Long, TraceEntry> bySerial = new HashMap<>();
        trace.entries().forEach(entry -> bySerial.put(entry.serial(), entry));
        Deque<TraceEntry> chain = new ArrayDeque<>();
        TraceEntry link = bySerial.get(mark.serial());
        for (;
                link != null && chain.size() < LONGEST_CHAIN;
                link = bySerial.get(link.origin().cause())) {
            chain.addFirst(link);
        }
        if (!chain.isEmpty()) {
            lines.add("  The chain that led to " + quoted(mark.entry().label()) + (link == null ? ":" : " ends:"));
            chain.forEach(each -> lines.add("    " + Sites.describe(each.origin())));
        }
        int jobs = mark.place().ticks() + mark.place().microtasks();
        List<String> others = trace.entries().stream()
                .filter(entry -> entry.serial() > mark.serial() - jobs && entry.serial() < mark.serial())
                .filter(entry -> !chain.contains(entry))
                .map(entry -> Sites.describe(entry.origin()))
                .distinct()
                .limit(LONGEST_CHAIN)
                .toList();
        if (!others.isEmpty()) {
            lines.add("  Other jobs before it in that drain: " + String.join(", ", others));
        }
    }

    /** In as much detail as Node's mark has, so that a diff of the two shows only what is wrong. */
    private NodeRecording.Mark asRecorded(OrderLog.Mark mark) {
        boolean placed = original.marks.stream()
                .anyMatch(node ->
                        node.place() != null && node.label().equals(mark.entry().label()));
        return new NodeRecording.Mark(mark.entry().label(), placed ? mark.place() : null);
    }

    private static String asLines(Stream<NodeRecording.Mark> marks) {
        return marks.map(Object::toString).collect(Collectors.joining("\n"));
    }

    private static String quoted(String label) {
        return "\"" + Step.step(label) + "\"";
    }
}
