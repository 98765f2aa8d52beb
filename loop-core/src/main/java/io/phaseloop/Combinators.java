package io.phaseloop;

import static io.phaseloop.PromiseState.FULFILLED;
import static io.phaseloop.PromiseState.REJECTED;
import static io.phaseloop.internal.Checks.required;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code all}, {@code allSettled}, {@code any} and {@code race}: each is one {@code then} on each input, in order. An
 * input's outcome either decides the result at once, or is collected until the last is in. Loop thread only.
 */
final class Combinators {
    enum Kind {
        ALL("Promise.all", false, true),
        ALL_SETTLED("Promise.allSettled", false, false),
        ANY("Promise.any", true, false),
        RACE("Promise.race", true, true);

        private final String method;
        private final boolean valueDecides;
        private final boolean reasonDecides;

        Kind(String method, boolean valueDecides, boolean reasonDecides) {
            this.method = method;
            this.valueDecides = valueDecides;
            this.reasonDecides = reasonDecides;
        }
    }

    private static final @Nullable Object[] NO_SLOTS = {};

    private final Kind kind;

    /** Null once it is settled: an input that never settles must not keep the others' values. */
    private @Nullable Promise<?> result;

    /** One for each input. Each holds its input only until that has been subscribed to. */
    private @Nullable Object[] slots;

    private int missing;

    private Combinators(Kind kind, Promise<?> result, @Nullable Object[] slots) {
        this.kind = kind;
        this.result = result;
        this.slots = slots;
        this.missing = slots.length;
    }

    /** Checks every input before it subscribes to any, so that a bad one leaves the others as they were. */
    static <R extends @Nullable Object> Promise<R> combine(Kind kind, Iterable<? extends Promise<?>> promises) {
        Realm realm = Realm.current(kind.method);
        @Nullable Object[] inputs = toArray(required(promises, kind.method, "collection"));
        for (Object input : inputs) {
            Promise<?> promise = (Promise<?>) required(input, kind.method, "promise");
            if (promise.realm != realm) {
                throw PromiseState.foreign(promise, realm);
            }
        }
        Promise<R> result = new Promise<>(realm);
        Combinators combinator = new Combinators(kind, result, inputs);
        for (int i = 0; i < inputs.length; i++) {
            Promise<?> input = (Promise<?>) requireNonNull(inputs[i]);
            inputs[i] = null;
            input.subscribe(Reaction.feeding(combinator, i, realm, realm.binder.capture(kind.method)));
        }
        if (inputs.length == 0 && kind != Kind.RACE) {
            combinator.settleWithSlots();
        }
        return result;
    }

    /** The microtask of one input. */
    void take(int index, byte outcome, @Nullable Object content) {
        if (result == null) {
            return;
        }
        if (outcome == FULFILLED ? kind.valueDecides : kind.reasonDecides) {
            settle(outcome, content);
            return;
        }
        slots[index] = kind == Kind.ALL_SETTLED ? PromiseState.outcome(outcome, content) : content;
        if (--missing == 0) {
            settleWithSlots();
        }
    }

    private void settleWithSlots() {
        if (kind == Kind.ANY) {
            settle(REJECTED, new AggregateException(Arrays.copyOf(slots, slots.length, Throwable[].class)));
        } else {
            settle(FULFILLED, Collections.unmodifiableList(Arrays.asList(slots)));
        }
    }

    private void settle(byte outcome, @Nullable Object content) {
        Promise<?> decided = requireNonNull(result);
        result = null;
        slots = NO_SLOTS;
        decided.settle(outcome, content);
    }

    private static @Nullable Object[] toArray(Iterable<?> promises) {
        if (promises instanceof Collection<?> collection) {
            return collection.toArray();
        }
        List<Object> all = new ArrayList<>();
        promises.forEach(all::add);
        return all.toArray();
    }
}
