package io.phaseloop;

import static io.phaseloop.PromiseState.FULFILLED;
import static io.phaseloop.PromiseState.PENDING;
import static io.phaseloop.PromiseState.REJECTED;
import static io.phaseloop.internal.Checks.required;
import static java.util.Objects.requireNonNull;

import io.phaseloop.internal.run.Binder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code all}, {@code allSettled}, {@code any} and {@code race}. An input's outcome either decides the result, or is
 * collected until the last is in. Loop thread only.
 *
 * <p>JavaScript runs a microtask for each input, but only the one that settles the result has an effect. Microtasks run
 * in the order in which they are queued, so we can tell by then which that is, and queue no other.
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

        private boolean isDecidedBy(byte outcome) {
            return outcome == FULFILLED ? valueDecides : reasonDecides;
        }

        /** The result, once every input has been collected. */
        private byte outcomeOfAll() {
            return this == ANY ? REJECTED : FULFILLED;
        }

        private Object contentOfAll(@Nullable Object[] slots) {
            return this == ANY
                    ? new AggregateException(Arrays.copyOf(slots, slots.length, Throwable[].class))
                    : Collections.unmodifiableList(Arrays.asList(slots));
        }
    }

    private final Kind kind;
    private final Binder.@Nullable Binding binding;

    /** Null once it is decided: an input that never settles must not keep the others' values. */
    private @Nullable Promise<?> result;

    /** One for each input, which it holds until that has been subscribed to. Null once the result is decided. */
    private @Nullable Object @Nullable [] slots;

    private int missing;

    private Combinators(Kind kind, Promise<?> result, @Nullable Object[] slots) {
        this.kind = kind;
        this.binding = result.realm.binder.capture(kind.method);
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
        if (inputs.length > 0) {
            new Combinators(kind, result, inputs).subscribe(inputs);
        } else if (kind != Kind.RACE) {
            result.settle(kind.outcomeOfAll(), kind.contentOfAll(inputs));
        }
        return result;
    }

    @Nullable
    Promise<?> result() {
        return result;
    }

    private void subscribe(@Nullable Object[] inputs) {
        for (int i = 0; i < inputs.length; i++) {
            Promise<?> input = (Promise<?>) requireNonNull(inputs[i]);
            if (input.state() == PENDING) {
                inputs[i] = null;
                input.subscribe(Reaction.feeding(this, i, input.realm));
            } else {
                take(i, input.state(), input.claimContent());
            }
        }
    }

    /** Called where JavaScript would queue the microtask of this input. */
    void take(int index, byte outcome, @Nullable Object content) {
        if (slots == null) {
            return;
        }
        if (kind.isDecidedBy(outcome)) {
            decide(outcome, content);
            return;
        }
        slots[index] = kind == Kind.ALL_SETTLED ? PromiseState.outcome(outcome, content) : content;
        if (--missing == 0) {
            decide(kind.outcomeOfAll(), kind.contentOfAll(slots));
        }
    }

    private void decide(byte outcome, @Nullable Object content) {
        Promise<?> decided = requireNonNull(result);
        result = null;
        slots = null;
        Runnable settle = () -> decided.settle(outcome, content);
        decided.realm.microtasks.add(binding == null ? settle : decided.realm.binder.bind(binding, settle));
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
