package io.phaseloop.conformance;

import static io.phaseloop.Async.async;
import static io.phaseloop.Async.await;

import io.phaseloop.Handle;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.TimerHandle;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Performs every op with {@link PhaseLoop} and {@link Promise}. */
public final class CoreSurface implements Consumer<Op> {
    private final PhaseLoop loop = PhaseLoop.current();
    private final Interpreter interpreter;
    private final PromiseOps promises;
    private final Map<String, Handle> handles = new HashMap<>();
    private final Set<Object> refreshesDone = Collections.newSetFromMap(new IdentityHashMap<>());

    /** Call it on the loop. */
    public CoreSurface(Interpreter interpreter) {
        this.interpreter = interpreter;
        this.promises = new PromiseOps(interpreter);
    }

    public static List<String> replay(Program program) {
        return Interpreter.replay(program, CoreSurface::new);
    }

    @Override
    public void accept(Op op) {
        Runnable callback = () -> interpreter.callback(op);
        switch (op.kind()) {
            case "nextTick" -> loop.nextTick(callback);
            case "microtask" -> loop.queueMicrotask(callback);
            case "timeout" -> handles.put(op.id(), loop.setTimeout(callback, op.duration()));
            case "immediate" -> handles.put(op.id(), loop.setImmediate(callback));
            case "poll" -> loop.execute(callback);
            case "interval" -> handles.put(op.id(), new Interval(op).timer);
            case "clear" ->
                Optional.ofNullable(handles.remove(op.text("target"))).ifPresent(Handle::cancel);
            case "unref" -> target(op).ifPresent(Handle::unref);
            case "ref" -> target(op).ifPresent(Handle::ref);
            case "refresh" -> refreshOnce(op);
            case "pending" -> loop.queuePendingCallback(callback);
            case "close" -> loop.queueCloseCallback(callback);
            case "beforeExit" -> loop.onceBeforeExit(callback);
            case "async" -> promises.put(op.id(), asyncFunction(op));
            default -> promises.perform(op);
        }
    }

    PromiseOps promises() {
        return promises;
    }

    private Optional<Handle> target(Op op) {
        return Optional.ofNullable(handles.get(op.text("target")));
    }

    private void refreshOnce(Op op) {
        if (handles.get(op.text("target")) instanceof TimerHandle timer && refreshesDone.add(op.json())) {
            timer.refresh();
        }
    }

    private Promise<?> asyncFunction(Op op) {
        return async(() -> {
            interpreter.callback(op);
            for (Op step : op.steps()) {
                await(promises.get(step.text("await")));
                interpreter.callback(step);
            }
            if (op.fails()) {
                throw new Interpreter.Failure(op.id());
            }
        });
    }

    private final class Interval {
        private final Op op;
        private final TimerHandle timer;
        private int runs;

        Interval(Op op) {
            this.op = op;
            this.timer = loop.setInterval(this::tick, op.duration());
        }

        private void tick() {
            if (++runs >= op.times()) {
                timer.cancel();
            }
            interpreter.callback(op);
        }
    }
}
