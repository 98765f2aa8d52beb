package io.phaseloop;

import io.phaseloop.function.ThrowingFunction;
import io.phaseloop.internal.Failures;
import io.phaseloop.internal.run.Binder;
import org.jspecify.annotations.Nullable;

/**
 * One {@code then}. It is the list node, the microtask and the derived promise at once, so a link is one object. This
 * class is the usual link, with one handler and 32 bytes; {@link General} is any other.
 */
sealed class Reaction<R extends @Nullable Object> extends Promise<R> implements Runnable
        permits Reaction.General, Reaction.Feeding, Awaiter.Wait {
    private @Nullable ThrowingFunction<?, ?> onFulfilled;
    private byte inputOutcome;

    /** While waiting, the neighbouring reaction. Once queued, the value or reason that it reacts to. */
    private @Nullable Object input;

    Reaction(Realm realm, @Nullable ThrowingFunction<?, ?> onFulfilled) {
        super(realm);
        this.onFulfilled = onFulfilled;
    }

    static <R extends @Nullable Object> Reaction<R> of(
            Realm realm,
            Binder.@Nullable Binding binding,
            @Nullable ThrowingFunction<?, ?> onFulfilled,
            @Nullable ThrowingFunction<?, ?> onRejected,
            boolean composes) {
        return binding == null && onRejected == null && !composes
                ? new Reaction<>(realm, onFulfilled)
                : new General<>(realm, binding, onFulfilled, onRejected, composes);
    }

    /** A reaction that is never handed out, and gives the outcome to a promise that adopts it. */
    static Reaction<?> forwardingTo(PromiseState<?> adopter) {
        return new Forwarding(adopter);
    }

    /** A reaction that is never handed out, and gives the outcome to a combinator as that of an input. */
    static Reaction<?> feeding(Combinators combinator, Realm realm) {
        return new Feeding(combinator, realm);
    }

    void waitBehind(@Nullable Reaction<?> older) {
        if (older != null) {
            input = older;
        }
    }

    static void queueOldestFirst(Reaction<?> newest, byte outcome, @Nullable Object result) {
        if (newest.input == null) {
            newest.queue(outcome, result);
            return;
        }
        for (Reaction<?> reaction = reverse(newest); reaction != null; ) {
            Reaction<?> next = (Reaction<?>) reaction.input;
            reaction.input = null; // A combinator's may still be waiting for its other inputs.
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
        realm.microtasks.add(asMicrotask());
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"}) // Promise.react pairs each handler with its type of input.
    public final void run() {
        var handler = (ThrowingFunction<Object, Object>) takeHandler(inputOutcome);
        Object argument = input;
        input = null;
        if (handler == null) {
            passOn(inputOutcome, argument);
            return;
        }
        try {
            resolveWith(handler.apply(argument));
        } catch (Throwable failure) {
            settle(REJECTED, Failures.unlessFatal(failure));
        }
    }

    /** The promise that takes its outcome from this reaction, if there still is one. */
    @Nullable
    PromiseState<?> derived() {
        return this;
    }

    /** While waiting: whether no reaction was registered before this one. */
    final boolean isOldest() {
        return input == null;
    }

    Runnable asMicrotask() {
        return this;
    }

    /** Forgets the handlers too: whoever keeps the derived promise must not keep all that they captured. */
    @Nullable
    ThrowingFunction<?, ?> takeHandler(byte outcome) {
        ThrowingFunction<?, ?> handler = onFulfilled;
        onFulfilled = null;
        return outcome == FULFILLED ? handler : null;
    }

    void passOn(byte outcome, @Nullable Object result) {
        settle(outcome, result);
    }

    void resolveWith(@Nullable Object result) {
        settle(FULFILLED, result);
    }

    static sealed class General<R extends @Nullable Object> extends Reaction<R> {
        private Binder.@Nullable Binding binding;
        private @Nullable ThrowingFunction<?, ?> onRejected;
        private final boolean composes;

        General(
                Realm realm,
                Binder.@Nullable Binding binding,
                @Nullable ThrowingFunction<?, ?> onFulfilled,
                @Nullable ThrowingFunction<?, ?> onRejected,
                boolean composes) {
            super(realm, onFulfilled);
            this.binding = binding;
            this.onRejected = onRejected;
            this.composes = composes;
        }

        @Override
        Runnable asMicrotask() {
            return binding == null ? this : realm.binder.bind(binding, this);
        }

        @Override
        @Nullable
        ThrowingFunction<?, ?> takeHandler(byte outcome) {
            ThrowingFunction<?, ?> ifFulfilled = super.takeHandler(outcome);
            ThrowingFunction<?, ?> ifRejected = onRejected;
            onRejected = null;
            binding = null;
            return outcome == FULFILLED ? ifFulfilled : ifRejected;
        }

        @Override
        void resolveWith(@Nullable Object result) {
            if (composes) {
                adopt(returned((Promise<?>) result));
            } else {
                settle(FULFILLED, result);
            }
        }
    }

    private static final class Forwarding extends General<Object> {
        private final PromiseState<?> adopter;

        Forwarding(PromiseState<?> adopter) {
            super(adopter.realm, adopter.realm.binder.capture("adopt"), null, null, false);
            this.adopter = adopter;
        }

        @Override
        PromiseState<?> derived() {
            return adopter;
        }

        @Override
        void passOn(byte outcome, @Nullable Object result) {
            adopter.settle(outcome, result);
        }
    }

    static final class Feeding extends Reaction<Object> {
        private final Combinators combinator;

        private Feeding(Combinators combinator, Realm realm) {
            super(realm, null);
            this.combinator = combinator;
        }

        @Override
        @Nullable
        PromiseState<?> derived() {
            return combinator.result();
        }

        @Override
        void queue(byte outcome, @Nullable Object result) {
            combinator.take(realm, outcome, result);
        }
    }
}
