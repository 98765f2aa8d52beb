package io.phaseloop;

import io.phaseloop.function.CheckedFunction;
import io.phaseloop.internal.Failures;
import org.jspecify.annotations.Nullable;

/** One {@code then}. It is the list node, the microtask and the derived promise at once, so a link is one object. */
final class Reaction<R extends @Nullable Object> extends Promise<R> implements Runnable {
    private Binder.@Nullable Binding binding;
    private @Nullable CheckedFunction<?, ?> onFulfilled;
    private @Nullable CheckedFunction<?, ?> onRejected;
    private final boolean composes;
    private byte inputOutcome;

    /** While waiting, the neighbouring reaction. Once queued, the value or reason that it reacts to. */
    private @Nullable Object input;

    /** The promise that adopts the outcome, where this reaction has no handlers and is never handed out. */
    private @Nullable PromiseState<?> adopter;

    Reaction(
            Engine engine,
            Binder.@Nullable Binding binding,
            @Nullable CheckedFunction<?, ?> onFulfilled,
            @Nullable CheckedFunction<?, ?> onRejected,
            boolean composes) {
        super(engine);
        this.binding = binding;
        this.onFulfilled = onFulfilled;
        this.onRejected = onRejected;
        this.composes = composes;
    }

    static Reaction<?> forwardingTo(PromiseState<?> adopter) {
        Reaction<?> reaction =
                new Reaction<>(adopter.engine, adopter.engine.binder.capture("adopt"), null, null, false);
        reaction.adopter = adopter;
        return reaction;
    }

    void waitBehind(@Nullable Reaction<?> older) {
        input = older;
    }

    static void queueOldestFirst(Reaction<?> newest, byte outcome, @Nullable Object result) {
        Reaction<?> reaction = newest.input == null ? newest : reverse(newest);
        while (reaction != null) {
            Reaction<?> next = (Reaction<?>) reaction.input;
            reaction.queue(outcome, result);
            reaction = next;
        }
    }

    private static @Nullable Reaction<?> reverse(Reaction<?> newest) {
        Reaction<?> reversed = null;
        for (Reaction<?> reaction = newest; reaction != null; ) {
            Reaction<?> older = (Reaction<?>) reaction.input;
            reaction.input = reversed;
            reversed = reaction;
            reaction = older;
        }
        return reversed;
    }

    void queue(byte outcome, @Nullable Object result) {
        inputOutcome = outcome;
        input = result;
        engine.runner.microtasks.add(binding == null ? this : engine.binder.bind(binding, this));
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"}) // Promise.react pairs each handler with its type of input.
    public void run() {
        var handler = (CheckedFunction<Object, Object>) (inputOutcome == FULFILLED ? onFulfilled : onRejected);
        Object argument = input;
        // Whoever keeps the derived promise must not keep all that its handlers captured.
        onFulfilled = null;
        onRejected = null;
        input = null;
        binding = null;
        if (handler == null) {
            (adopter == null ? this : adopter).settle(inputOutcome, argument);
            return;
        }
        Object result;
        try {
            result = composes ? returned(handler.apply(argument)) : handler.apply(argument);
        } catch (Throwable failure) {
            settle(REJECTED, Failures.unlessFatal(failure));
            return;
        }
        if (composes) {
            adopt((Promise<?>) result);
        } else {
            settle(FULFILLED, result);
        }
    }
}
