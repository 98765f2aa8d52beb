package io.phaseloop.conformance;

import io.phaseloop.Promise;
import io.phaseloop.Resolvers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Performs the ops of the {@code promises} level, all but {@code async}, which each surface does in its own way. */
public final class PromiseOps {
    private static final Object NOTHING = "undefined";

    private final Interpreter interpreter;
    private final Map<String, Promise<?>> promises = new HashMap<>();
    private final Map<String, Resolvers<Object>> resolvers = new HashMap<>();

    public PromiseOps(Interpreter interpreter) {
        this.interpreter = interpreter;
    }

    /** A promise that does not exist (yet) stands for one that is fulfilled. */
    public Promise<Object> get(String id) {
        @SuppressWarnings("unchecked") // No op reads a value.
        Promise<Object> promise = (Promise<Object>) promises.get(id);
        return promise != null ? promise : Promise.resolve(NOTHING);
    }

    public void put(String id, Promise<?> promise) {
        promises.put(id, promise);
    }

    public void perform(Op op) {
        switch (op.kind()) {
            case "promise" -> put(op.id(), new Promise<>((resolve, reject) -> resolvers.put(op.id(), resolve)));
            case "resolve", "reject" -> settle(op);
            case "then", "catch", "finally" -> put(op.id(), chain(op, get(op.text("on"))));
            case "all" -> put(op.id(), Promise.all(inputs(op)));
            case "allSettled" -> put(op.id(), Promise.allSettled(inputs(op)));
            case "any" -> put(op.id(), Promise.any(inputs(op)));
            case "race" -> put(op.id(), Promise.race(inputs(op)));
            default -> throw Interpreter.unsupported(op);
        }
    }

    private void settle(Op op) {
        Resolvers<Object> target = resolvers.get(op.text("target"));
        if (target == null) {
            return;
        }
        if (op.kind().equals("reject")) {
            target.reject(new Interpreter.Failure(op.text("target")));
        } else if (op.has("with")) {
            target.adopt(get(op.text("with")));
        } else {
            target.resolve(NOTHING);
        }
    }

    @SuppressWarnings("dropped-promise") // An op that does not compose returns nothing in JavaScript.
    private Promise<?> chain(Op op, Promise<Object> on) {
        boolean composes = op.has("returns");
        return switch (op.kind()) {
            case "then" -> composes ? on.thenCompose(value -> react(op)) : on.thenRun(() -> react(op));
            case "catch" -> composes ? on.catchingCompose(reason -> react(op)) : on.catchingAccept(reason -> react(op));
            default -> composes ? on.andFinallyCompose(() -> react(op)) : on.andFinally(() -> react(op));
        };
    }

    private Promise<Object> react(Op op) {
        interpreter.callback(op);
        if (op.fails()) {
            throw new Interpreter.Failure(op.id());
        }
        return get(op.text("returns"));
    }

    private List<Promise<Object>> inputs(Op op) {
        return op.inputs().stream().map(this::get).toList();
    }
}
