package io.phaseloop;

import static io.phaseloop.internal.Checks.required;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import org.jspecify.annotations.Nullable;

/** {@code all}, {@code allSettled}, {@code any} and {@code race}: each is one {@code then} on each input, in order. */
final class Combinators<T extends @Nullable Object, R extends @Nullable Object> {
    private final String method;
    private final List<Promise<? extends T>> inputs = new ArrayList<>();
    private final Resolvers<R> result;

    /** Checks every input before it subscribes to any, so that a bad one leaves the others as they were. */
    private Combinators(String method, Iterable<? extends Promise<? extends T>> promises) {
        Realm realm = Realm.current(method);
        this.method = method;
        this.result = new Resolvers<>(new Promise<R>(realm));
        for (Promise<? extends T> input : required(promises, method, "collection")) {
            if (required(input, method, "promise").realm != realm) {
                throw PromiseState.foreign(input, realm);
            }
            inputs.add(input);
        }
    }

    static <T extends @Nullable Object> Promise<List<T>> all(Iterable<? extends Promise<? extends T>> promises) {
        Combinators<T, List<T>> all = new Combinators<>("Promise.all", promises);
        Slots<T> values = new Slots<>(all.inputs.size(), all.result::resolve);
        return all.listen(values::fill, (reason, index) -> all.result.reject(reason));
    }

    static <T extends @Nullable Object> Promise<List<Settled<T>>> allSettled(
            Iterable<? extends Promise<? extends T>> promises) {
        Combinators<T, List<Settled<T>>> all = new Combinators<>("Promise.allSettled", promises);
        Slots<Settled<T>> outcomes = new Slots<>(all.inputs.size(), all.result::resolve);
        return all.listen(
                (value, index) -> outcomes.fill(new Settled.Fulfilled<>(value), index),
                (reason, index) -> outcomes.fill(new Settled.Rejected<>(reason), index));
    }

    static <T extends @Nullable Object> Promise<T> any(Iterable<? extends Promise<? extends T>> promises) {
        Combinators<T, T> any = new Combinators<>("Promise.any", promises);
        Slots<Throwable> reasons =
                new Slots<>(any.inputs.size(), all -> any.result.reject(new AggregateException(all)));
        return any.listen((value, index) -> any.result.resolve(value), reasons::fill);
    }

    static <T extends @Nullable Object> Promise<T> race(Iterable<? extends Promise<? extends T>> promises) {
        Combinators<T, T> race = new Combinators<>("Promise.race", promises);
        return race.listen((value, index) -> race.result.resolve(value), (reason, index) -> race.result.reject(reason));
    }

    private Promise<R> listen(ObjIntConsumer<T> onFulfilled, ObjIntConsumer<Throwable> onRejected) {
        for (int i = 0; i < inputs.size(); i++) {
            int index = i;
            inputs.get(i)
                    .react(
                            method,
                            Promise.<T>returningNull(value -> onFulfilled.accept(value, index), method),
                            Promise.<Throwable>returningNull(reason -> onRejected.accept(reason, index), method),
                            false);
        }
        // An input that never settles keeps its handlers, and must not keep the other inputs through them.
        inputs.clear();
        return result.promise();
    }

    /** Collects one entry per input, and passes them on when the last is in: at once, if there are no inputs. */
    private static final class Slots<E extends @Nullable Object> {
        private final List<E> entries;
        private final Consumer<List<E>> onFull;
        private int missing;

        Slots(int count, Consumer<List<E>> onFull) {
            this.entries = new ArrayList<>(Collections.nCopies(count, null));
            this.onFull = onFull;
            this.missing = count;
            passOnIfFull();
        }

        void fill(E entry, int index) {
            entries.set(index, entry);
            missing--;
            passOnIfFull();
        }

        private void passOnIfFull() {
            if (missing == 0) {
                onFull.accept(Collections.unmodifiableList(entries));
            }
        }
    }
}
