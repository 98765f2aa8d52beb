package io.phaseloop;

import static io.phaseloop.internal.Checks.required;

import io.phaseloop.function.CheckedBiFunction;
import io.phaseloop.function.CheckedConsumer;
import io.phaseloop.function.CheckedFunction;
import io.phaseloop.function.CheckedRunnable;
import io.phaseloop.function.CheckedTriFunction;
import io.phaseloop.function.ThrowingConsumer;
import io.phaseloop.function.ThrowingFunction;
import io.phaseloop.internal.Failures;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * JavaScript's promise, with its exact count of microtasks.
 *
 * <p>Unlike those of a {@link CompletableFuture}, handlers never run inline: each is a {@link Phase#MICROTASK} of its
 * own, in order of registration, with the {@link AsyncLocal} values of the moment it was registered. They may throw
 * checked exceptions, and failures arrive unwrapped. Where JavaScript looks at a result to see whether it is a promise,
 * Java says so with the method: {@link #then} takes a value as it is, and {@link #thenCompose} waits for a promise.
 *
 * <p>A promise belongs to the loop that was current when it was made, and to its thread, unless a method says "any
 * thread".
 *
 * @param <T> the value, which may be null
 */
public sealed class Promise<T extends @Nullable Object> extends PromiseState<T> permits Reaction {
    Promise(Realm realm) {
        super(realm);
    }

    /** Runs {@code executor} at once with the means to settle the new promise. What it throws rejects the promise. */
    public Promise(Executor<T> executor) {
        this("new Promise", required(executor, "new Promise", "executor"));
    }

    private Promise(String method, Executor<T> executor) {
        super(Realm.current(method));
        Resolvers<T> resolvers = new Resolvers<>(this);
        try {
            executor.run(resolvers, resolvers::reject);
        } catch (Throwable failure) {
            resolvers.reject(Failures.unlessFatal(failure));
        }
    }

    /** A pending promise, with the means to settle it. */
    public static <T extends @Nullable Object> Resolvers<T> withResolvers() {
        return new Resolvers<>(new Promise<T>(Realm.current("Promise.withResolvers")));
    }

    /** A promise that is fulfilled with null. */
    public static <T extends @Nullable Object> Promise<T> resolve() {
        return fulfilled(Realm.current("Promise.resolve"), null);
    }

    /** A promise that is fulfilled with the value. */
    public static <T extends @Nullable Object> Promise<T> resolve(T value) {
        return fulfilled(Realm.current("Promise.resolve"), value);
    }

    /** The same promise, as in JavaScript. The literal {@code null} also lands here, and gives {@link #resolve()}. */
    public static <T extends @Nullable Object> Promise<T> resolve(@Nullable Promise<T> promise) {
        return promise != null ? promise : resolve();
    }

    /** A promise that is rejected with the reason. */
    public static <T extends @Nullable Object> Promise<T> reject(Throwable reason) {
        Promise<T> promise = new Promise<>(Realm.current("Promise.reject"));
        promise.settle(REJECTED, required(reason, "Promise.reject", "reason"));
        return promise;
    }

    /** JavaScript's {@code Promise.try}: calls the function at once, and gives its result or what it throws. */
    public static <T extends @Nullable Object> Promise<T> tryCall(Callable<? extends T> function) {
        required(function, "Promise.tryCall", "function");
        return new Promise<T>("Promise.tryCall", (resolve, reject) -> resolve.accept(function.call()));
    }

    /** Like {@link #tryCall}, for a function that returns a promise to follow, as an async function may. */
    public static <T extends @Nullable Object> Promise<T> tryCompose(
            Callable<? extends Promise<? extends T>> function) {
        required(function, "Promise.tryCompose", "function");
        return new Promise<T>("Promise.tryCompose", (resolve, reject) -> resolve.adopt(returned(function.call())));
    }

    static <T extends @Nullable Object> Promise<T> fulfilled(Realm realm, @Nullable Object value) {
        Promise<T> promise = new Promise<>(realm);
        promise.settle(FULFILLED, value);
        return promise;
    }

    /**
     * A promise that the stage settles, in {@link Phase#POLL}. It keeps the loop alive until then. If the loop closes
     * first, the promise is rejected with a {@link LoopClosedException}, and the stage is left as it is.
     */
    public static <T extends @Nullable Object> Promise<T> from(CompletionStage<? extends T> stage) {
        return Realm.current("Promise.from").bridges.from(required(stage, "Promise.from", "stage"), null);
    }

    /** Like {@link #from(CompletionStage)}, but an abort cancels the stage and rejects with an {@link AbortException}. */
    public static <T extends @Nullable Object> Promise<T> from(CompletionStage<? extends T> stage, AbortSignal signal) {
        Realm realm = Realm.current("Promise.from");
        required(signal, "Promise.from", "signal").checkBelongsTo(realm);
        return realm.bridges.from(required(stage, "Promise.from", "stage"), signal);
    }

    /** All the values in the order of the inputs, or the first rejection. The list may hold nulls. */
    public static <T extends @Nullable Object> Promise<List<T>> all(Iterable<? extends Promise<? extends T>> promises) {
        return Combinators.combine(Combinators.Kind.ALL, promises);
    }

    /** Like {@link #all(Iterable)}. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public static <T extends @Nullable Object> Promise<List<T>> all(Promise<? extends T>... promises) {
        return all(Arrays.asList(required(promises, "Promise.all", "array")));
    }

    /** Like {@link #all(Iterable)} and a {@link #then}, for two values whose types the function keeps. */
    @SuppressWarnings("unchecked") // The list is in the order of the inputs.
    public static <A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object> Promise<R> all(
            Promise<A> first, Promise<B> second, CheckedBiFunction<? super A, ? super B, ? extends R> combine) {
        required(combine, "Promise.all", "function");
        return Promise.<@Nullable Object>all(first, second)
                .then(values -> combine.apply((A) values.get(0), (B) values.get(1)));
    }

    /** Like {@link #all(Promise, Promise, CheckedBiFunction)}, for three values. */
    @SuppressWarnings("unchecked") // The list is in the order of the inputs.
    public static <
                    A extends @Nullable Object,
                    B extends @Nullable Object,
                    C extends @Nullable Object,
                    R extends @Nullable Object>
            Promise<R> all(
                    Promise<A> first,
                    Promise<B> second,
                    Promise<C> third,
                    CheckedTriFunction<? super A, ? super B, ? super C, ? extends R> combine) {
        required(combine, "Promise.all", "function");
        return Promise.<@Nullable Object>all(first, second, third)
                .then(values -> combine.apply((A) values.get(0), (B) values.get(1), (C) values.get(2)));
    }

    /** Every outcome in the order of the inputs, once all have settled. */
    public static <T extends @Nullable Object> Promise<List<Settled<T>>> allSettled(
            Iterable<? extends Promise<? extends T>> promises) {
        return Combinators.combine(Combinators.Kind.ALL_SETTLED, promises);
    }

    /** Like {@link #allSettled(Iterable)}. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public static <T extends @Nullable Object> Promise<List<Settled<T>>> allSettled(Promise<? extends T>... promises) {
        return allSettled(Arrays.asList(required(promises, "Promise.allSettled", "array")));
    }

    /** The first value, or an {@link AggregateException} if every input is rejected or there is none. */
    public static <T extends @Nullable Object> Promise<T> any(Iterable<? extends Promise<? extends T>> promises) {
        return Combinators.combine(Combinators.Kind.ANY, promises);
    }

    /** Like {@link #any(Iterable)}. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public static <T extends @Nullable Object> Promise<T> any(Promise<? extends T>... promises) {
        return any(Arrays.asList(required(promises, "Promise.any", "array")));
    }

    /** The first outcome of either kind. With no inputs it never settles. */
    public static <T extends @Nullable Object> Promise<T> race(Iterable<? extends Promise<? extends T>> promises) {
        return Combinators.combine(Combinators.Kind.RACE, promises);
    }

    /** Like {@link #race(Iterable)}. */
    @SafeVarargs
    @SuppressWarnings("varargs")
    public static <T extends @Nullable Object> Promise<T> race(Promise<? extends T>... promises) {
        return race(Arrays.asList(required(promises, "Promise.race", "array")));
    }

    /** A promise of what the handler makes of the value. A rejection passes on. */
    public final <R extends @Nullable Object> Promise<R> then(CheckedFunction<? super T, ? extends R> onFulfilled) {
        return react("then", required(onFulfilled, "then", "handler"), null, false);
    }

    /** A promise of what the fitting handler makes of the outcome. */
    public final <R extends @Nullable Object> Promise<R> then(
            CheckedFunction<? super T, ? extends R> onFulfilled, ThrowingFunction<Throwable, ? extends R> onRejected) {
        return react("then", required(onFulfilled, "then", "handler"), required(onRejected, "then", "handler"), false);
    }

    /** Like {@link #then(CheckedFunction)}, for a handler that returns nothing. */
    public final Promise<@Nullable Void> thenAccept(CheckedConsumer<? super T> onFulfilled) {
        return react("thenAccept", returningNull(onFulfilled, "thenAccept"), null, false);
    }

    /** Like {@link #then(CheckedFunction, ThrowingFunction)}, for handlers that return nothing. */
    public final Promise<@Nullable Void> thenAccept(
            CheckedConsumer<? super T> onFulfilled, ThrowingConsumer<Throwable> onRejected) {
        return react(
                "thenAccept", returningNull(onFulfilled, "thenAccept"), returningNull(onRejected, "thenAccept"), false);
    }

    /** Like {@link #thenAccept(CheckedConsumer)}, for a handler that does not need the value. */
    public final Promise<@Nullable Void> thenRun(CheckedRunnable onFulfilled) {
        required(onFulfilled, "thenRun", "handler");
        return react("thenRun", returningNull(value -> onFulfilled.run(), "thenRun"), null, false);
    }

    /** A promise that follows the one that the handler returns, at JavaScript's price of two more microtasks. */
    public final <R extends @Nullable Object> Promise<R> thenCompose(
            CheckedFunction<? super T, ? extends Promise<? extends R>> onFulfilled) {
        return react("thenCompose", required(onFulfilled, "thenCompose", "handler"), null, true);
    }

    /** A promise that follows the one that the fitting handler returns. */
    public final <R extends @Nullable Object> Promise<R> thenCompose(
            CheckedFunction<? super T, ? extends Promise<? extends R>> onFulfilled,
            ThrowingFunction<Throwable, ? extends Promise<? extends R>> onRejected) {
        return react(
                "thenCompose",
                required(onFulfilled, "thenCompose", "handler"),
                required(onRejected, "thenCompose", "handler"),
                true);
    }

    /** JavaScript's {@code catch}: a promise of the value, or of what the handler makes of the reason. */
    public final Promise<T> catching(ThrowingFunction<Throwable, ? extends T> onRejected) {
        return react("catching", null, required(onRejected, "catching", "handler"), false);
    }

    /** Like {@link #catching(ThrowingFunction)}, for reasons of one type. Others pass on. */
    public final <E extends Throwable> Promise<T> catching(
            Class<E> type, ThrowingFunction<? super E, ? extends T> onRejected) {
        return catching(only(type, onRejected, "catching"));
    }

    /** Like {@link #catching(ThrowingFunction)}, for a handler that returns nothing. After it, the value is null. */
    public final Promise<@Nullable T> catchingAccept(ThrowingConsumer<Throwable> onRejected) {
        return react("catchingAccept", null, returningNull(onRejected, "catchingAccept"), false);
    }

    /** Like {@link #catchingAccept(ThrowingConsumer)}, for reasons of one type. Others pass on. */
    public final <E extends Throwable> Promise<@Nullable T> catchingAccept(
            Class<E> type, ThrowingConsumer<? super E> onRejected) {
        String method = "catchingAccept";
        return react(method, null, only(type, returningNull(onRejected, method), method), false);
    }

    /** Like {@link #catching(ThrowingFunction)}, for a handler that returns a promise to follow. */
    public final Promise<T> catchingCompose(ThrowingFunction<Throwable, ? extends Promise<? extends T>> onRejected) {
        return react("catchingCompose", null, required(onRejected, "catchingCompose", "handler"), true);
    }

    /** Like {@link #catchingCompose(ThrowingFunction)}, for reasons of one type. Others pass on. */
    public final <E extends Throwable> Promise<T> catchingCompose(
            Class<E> type, ThrowingFunction<? super E, ? extends Promise<? extends T>> onRejected) {
        return catchingCompose(only(type, onRejected, "catchingCompose"));
    }

    /** JavaScript's {@code finally}: runs the action on either outcome, and passes that on unless the action throws. */
    public final Promise<T> andFinally(CheckedRunnable action) {
        required(action, "andFinally", "handler");
        return afterEither("andFinally", () -> {
            action.run();
            return fulfilled(realm, null);
        });
    }

    /** Like {@link #andFinally}, for an action that returns a promise to wait for. Its rejection replaces the outcome. */
    public final Promise<T> andFinallyCompose(Callable<? extends Promise<?>> action) {
        return afterEither("andFinallyCompose", required(action, "andFinallyCompose", "handler"));
    }

    /**
     * A future of the outcome, completed in a microtask. Any thread. It fails if the loop is aborted or ends with this
     * promise pending, and throws rather than let the loop's thread wait for it. Cancelling it leaves this promise as it
     * is, since others may share that.
     */
    public final CompletableFuture<T> toFuture() {
        return realm.bridges.toFuture(this);
    }

    /** The loop that this promise belongs to. Any thread. */
    public final PhaseLoop loop() {
        return realm.loop;
    }

    /** A {@code then} with no handlers: the same outcome, one microtask later. */
    final Promise<T> passOn() {
        return react("then", null, null, false);
    }

    private Promise<T> afterEither(String method, Callable<? extends Promise<?>> action) {
        CheckedFunction<T, ?> onFulfilled =
                value -> returned(action.call()).react(method, ignored -> value, null, false);
        ThrowingFunction<Throwable, ?> onRejected = reason -> returned(action.call())
                .react(
                        method,
                        ignored -> {
                            throw reason;
                        },
                        null,
                        false);
        return react(method, onFulfilled, onRejected, true);
    }

    final <R extends @Nullable Object> Promise<R> react(
            String method,
            @Nullable ThrowingFunction<? super T, ?> onFulfilled,
            @Nullable ThrowingFunction<Throwable, ?> onRejected,
            boolean composes) {
        realm.thread.check(method);
        Reaction<R> reaction = Reaction.of(realm, realm.binder.capture(method), onFulfilled, onRejected, composes);
        subscribe(reaction);
        return reaction;
    }

    /** Checks what a handler returned in place of a promise. */
    static <P> P returned(@Nullable P result) {
        if (result == null) {
            throw new NullPointerException(
                    "A function that must return a promise returned null. Return Promise.resolve() for no value.");
        }
        return result;
    }

    private static <E extends Throwable, R extends @Nullable Object> ThrowingFunction<Throwable, R> only(
            Class<E> type, ThrowingFunction<? super E, ? extends R> handler, String method) {
        required(type, method, "type");
        required(handler, method, "handler");
        return reason -> {
            if (!type.isInstance(reason)) {
                throw reason;
            }
            return handler.apply(type.cast(reason));
        };
    }

    @SuppressWarnings("NullAway") // It cannot see that the result type is nullable.
    static <V extends @Nullable Object> ThrowingFunction<V, @Nullable Object> returningNull(
            ThrowingConsumer<V> handler, String method) {
        required(handler, method, "handler");
        return value -> {
            handler.accept(value);
            return null;
        };
    }

    /**
     * The function that {@code new Promise} runs at once, on the calling thread.
     *
     * @param <T> the promise's value
     */
    @FunctionalInterface
    public interface Executor<T extends @Nullable Object> {
        /** Starts the work. {@code resolve.accept(value)} or {@code reject.accept(reason)} ends it. */
        void run(Resolvers<T> resolve, Consumer<Throwable> reject) throws Exception;
    }
}
