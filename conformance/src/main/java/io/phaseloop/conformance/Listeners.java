package io.phaseloop.conformance;

import java.util.HashMap;
import java.util.Map;

/** What a listener or an error handler of the {@code context} level does when it is called. */
final class Listeners {
    /** Later calls are only recorded, which ends any recursion. */
    private static final int CALLS_WITH_BODY = 2;

    private final Interpreter interpreter;
    private final Map<String, Integer> calls = new HashMap<>();

    Listeners(Interpreter interpreter) {
        this.interpreter = interpreter;
    }

    void hear(Op op, String what) {
        interpreter.record(op.id() + ":" + what);
        if (calls.merge(op.id(), 1, Integer::sum) <= CALLS_WITH_BODY) {
            interpreter.perform(op.body());
        }
    }
}
