package io.phaseloop;

import static io.phaseloop.PromiseState.FULFILLED;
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
 * in the order in which they are queued, so we can tell by then which that is, and queue no other unless the loop
 * has a listener.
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

        /** Puts each settled input's part of the result in its place. */
        private Object contentOfAll(@Nullable Object[] inputs) {
            for (int i = 0; i < inputs.length; i++) {
                Promise<?> input = (Promise<?>) requireNonNull(inputs[i]);
                inputs[i] = this == ALL_SETTLED ? input.outcome() : input.content();
            }
            return this == ANY
                    ? new AggregateException(Arrays.copyOf(inputs, inputs.length, Throwable[].class))
                    : Collections.unmodifiableList(Arrays.asList(inputs));
        }
    }

    private final Kind kind;
    private final Binder.@Nullable Binding binding;

    /** Null once it is decided: an input that never settles must not keep the others' values. */
    private @Nullable Promise<?> result;

    /** Null once the result is decided, and in a race, which collects nothing. */
    private @Nullable Object @Nullable [] inputs;

    private int missing;

    private Combinators(Kind kind, Promise<?> result, @Nullable Object[] inputs) {
        this.kind = kind;
        this.binding = result.realm.binder.capture(kind.method);
        this.result = result;
        this.inputs = kind == Kind.RACE ? null : inputs;
        this.missing = inputs.length;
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
            new Combinators(kind, result, inputs).subscribe(inputs, realm);
        } else if (kind != Kind.RACE) {
            result.settle(kind.outcomeOfAll(), kind.contentOfAll(inputs));
        }
        return result;
    }

    @Nullable
    Promise<?> result() {
        return result;
    }

    /** A reaction is linked to the one before it, so all inputs that have none yet can share ours. */
    private void subscribe(@Nullable Object[] promises, Realm realm) {
        Reaction<?> shared = Reaction.feeding(this, realm);
        for (Object promise : promises) {
            Promise<?> input = (Promise<?>) requireNonNull(promise);
            input.subscribe(input.hasReactions() ? Reaction.feeding(this, realm) : shared);
        }
    }

    /** Called where JavaScript would queue the microtask of an input. */
    void take(Realm realm, byte outcome, @Nullable Object content) {
        if (result != null && kind.isDecidedBy(outcome)) {
            decide(outcome, content);
        } else if (result != null && --missing == 0) {
            decide(kind.outcomeOfAll(), kind.contentOfAll(requireNonNull(inputs)));
        } else if (binding != null && binding.isObserved()) {
            // Listeners count microtasks, as when a port is checked against Node.
            realm.microtasks.add(realm.binder.bind(binding, () -> {}));
        }
    }

    private void decide(byte outcome, @Nullable Object content) {
        Promise<?> decided = requireNonNull(result);
        result = null;
        inputs = null;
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
