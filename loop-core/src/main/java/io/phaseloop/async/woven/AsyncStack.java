package io.phaseloop.async.woven;

import java.util.ArrayList;
import java.util.List;

/** Ends a failure's stack trace with the functions that await it, each as {@code at async/Class.method(File:line)}. */
final class AsyncStack {
    private static final String MARK = "async";

    /** Bounds the trace of a failure that is kept and awaited in many places, and the walk round a deadlock. */
    private static final int MOST_FRAMES = 64;

    private AsyncStack() {}

    static void extend(Throwable failure, Frame awaiting) {
        List<StackTraceElement> trace = new ArrayList<>(List.of(failure.getStackTrace()));
        int known = trace.size();
        if (known == 0) {
            return;
        }
        long room = MOST_FRAMES
                - trace.stream()
                        .filter(element -> MARK.equals(element.getModuleName()))
                        .count();
        for (Frame frame = awaiting; frame != null && room-- > 0; frame = frame.caller()) {
            StackTraceElement site = frame.site();
            if (site != null && !trace.contains(site)) {
                trace.add(site);
            }
        }
        if (trace.size() > known) {
            failure.setStackTrace(trace.toArray(StackTraceElement[]::new));
        }
    }

    /** The weaver writes {@code sites} as {@code class;method;line,line,...;file}, with a line for each state from 1. */
    static StackTraceElement site(String sites, int state) {
        String[] parts = sites.split(";", 4);
        int line = Integer.parseInt(parts[2].split(",", -1)[state - 1]);
        return new StackTraceElement(
                null, MARK, null, parts[0], parts[1], parts[3].isEmpty() ? null : parts[3], line > 0 ? line : -1);
    }
}
