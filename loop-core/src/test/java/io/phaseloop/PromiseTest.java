package io.phaseloop;

import static io.phaseloop.support.Waits.untilCollected;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.function.CheckedBiFunction;
import io.phaseloop.function.CheckedConsumer;
import io.phaseloop.function.CheckedFunction;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class PromiseTest extends PortFixture {
    private static final int MILLION = 1_000_000;

    @Test
    void handlersAreMicrotasksInOrderOfRegistration() {
        Resolvers<String> source = Promise.withResolvers();
        source.promise().thenRun(() -> log.add("first in " + loop.phase()));
        source.promise().thenRun(() -> log.add("second"));
        source.resolve("value");
        source.promise().thenAccept(log::add);
        log.add("sync");
        driver.runUntilIdle();
        assertThat(log).containsExactly("sync", "first in MICROTASK", "second", "value");
    }

    @Test
    void firstDecisionWinsEvenWhileItsAdoptionIsPending() {
        Promise<String> promise = new Promise<>((resolve, reject) -> {
            resolve.adopt(loop.sleep(5).then(slept -> "adopted"));
            resolve.accept("later");
            reject.accept(failure);
            throw failure;
        });
        assertThat(driver.await(promise)).isEqualTo("adopted");
    }

    @Test
    void checkedExceptionArrivesUnwrappedFromEveryKindOfHandler() {
        Promise<Integer> ok = Promise.resolve(1);
        List<Promise<?>> failing = List.of(
                new Promise<>((resolve, reject) -> fail()),
                Promise.tryCall(this::fail),
                Promise.tryCompose(this::fail),
                ok.then(value -> fail()),
                ok.then(value -> fail(), reason -> "a sibling handler does not catch it"),
                ok.thenAccept(value -> fail()),
                ok.thenRun(this::fail),
                ok.thenCompose(value -> fail()),
                ok.andFinally(this::fail),
                ok.andFinallyCompose(() -> Promise.reject(failure)),
                Promise.reject(new Exception()).catching(reason -> fail()),
                Promise.reject(new Exception()).catchingCompose(reason -> fail()),
                Promise.reject(new Exception()).andFinally(this::fail),
                Promise.reject(failure).then(value -> value).andFinally(() -> {}));
        assertThat(driver.await(Promise.<Object>allSettled(failing))).containsOnly(Settled.rejected(failure));
    }

    private <T> Promise<T> fail() throws IOException {
        throw failure;
    }

    @Test
    void typedCatchLetsOtherReasonsPass() {
        Promise<String> promise = Promise.<String>reject(failure)
                .catching(IllegalStateException.class, reason -> "wrong")
                .catching(IOException.class, IOException::getMessage);
        assertThat(driver.await(promise)).isEqualTo("checked");
    }

    @Test
    void everyRejectionHandlerMayThrowItsReasonAgain() {
        Promise<Integer> failed = Promise.reject(failure);
        List<Promise<?>> rethrown = List.of(
                failed.catching(reason -> {
                    throw logged(reason);
                }),
                failed.catchingAccept(reason -> {
                    throw logged(reason);
                }),
                failed.catchingCompose(reason -> {
                    throw logged(reason);
                }),
                failed.catching(Throwable.class, reason -> {
                    throw logged(reason);
                }),
                failed.catchingAccept(Throwable.class, reason -> {
                    throw logged(reason);
                }),
                failed.catchingCompose(Throwable.class, reason -> {
                    throw logged(reason);
                }),
                failed.then(value -> value, reason -> {
                    throw logged(reason);
                }),
                failed.thenAccept(value -> {}, reason -> {
                    throw logged(reason);
                }),
                failed.thenCompose(Promise::resolve, reason -> {
                    throw logged(reason);
                }));
        assertThat(driver.await(Promise.<Object>allSettled(rethrown))).containsOnly(Settled.rejected(failure));
        assertThat(log).hasSameSizeAs(rethrown).containsOnly(failure);
    }

    private Throwable logged(Throwable reason) {
        log.add(reason);
        return reason;
    }

    @Test
    void checkedFunctionOrConsumerServesAsARejectionHandler() {
        CheckedFunction<Throwable, String> message = Throwable::getMessage;
        CheckedConsumer<Throwable> record = log::add;
        Promise<String> failed = Promise.reject(failure);
        failed.catchingAccept(record);
        assertThat(driver.await(failed.catching(message))).isEqualTo("checked");
        assertThat(log).containsExactly(failure);
    }

    @Test
    void typedAcceptAndComposeTakeOnlyTheirOwnReasons() {
        Promise<String> failed = Promise.reject(failure);
        Promise<String> passed = failed.catchingAccept(IllegalStateException.class, log::add)
                .catchingCompose(IllegalStateException.class, reason -> Promise.resolve("wrong"));
        assertThat(driver.await(passed.catchingCompose(IOException.class, reason -> Promise.resolve("right"))))
                .isEqualTo("right");
        assertThat(log).isEmpty();
        assertThat(driver.await(passed.catchingAccept(IOException.class, log::add)))
                .isNull();
        assertThat(log).containsExactly(failure);
    }

    @Test
    void finallyWaitsForItsPromiseAndKeepsTheValue() {
        assertThat(driver.await(Promise.resolve("kept").andFinallyCompose(() -> loop.sleep(7))))
                .isEqualTo("kept");
        assertThat(driver.clock().currentTimeMillis()).isEqualTo(7);
    }

    @Test
    void resolveGivesBackAPromiseAndThenTakesOneAsAValue() {
        Promise<Integer> inner = Promise.resolve(1);
        assertThat(Promise.resolve(inner)).isSameAs(inner);
        Promise<Promise<Integer>> outer = inner.then(value -> inner);
        assertThat(driver.await(outer)).isSameAs(inner);
    }

    @Test
    void chainOfAMillionLinksCarriesValuesAndRejections() {
        Resolvers<Integer> head = Promise.withResolvers();
        Promise<Integer> values = head.promise();
        Promise<Integer> rejections = Promise.reject(failure);
        for (int i = 0; i < MILLION; i++) {
            values = values.then(n -> n + 1);
            rejections = rejections.then(n -> n + 1);
        }
        head.resolve(0);
        assertThat(reasonOf(rejections)).isSameAs(failure);
        assertThat(driver.await(values)).isEqualTo(MILLION);
    }

    @Test
    void millionNestedAdoptionsUnwind() {
        assertThat(driver.await(countDown(MILLION))).isEqualTo("done");
    }

    private static Promise<String> countDown(int left) {
        return left == 0 ? Promise.resolve("done") : Promise.resolve(left - 1).thenCompose(PromiseTest::countDown);
    }

    @Test
    void manyHandlersOfOnePromiseKeepTheirOrder() {
        Resolvers<Void> source = Promise.withResolvers();
        List<Promise<Integer>> positions = IntStream.range(0, 200_000)
                .mapToObj(i -> source.promise().then(value -> log.add(i) ? log.size() - 1 : -1))
                .toList();
        source.resolve();
        assertThat(driver.await(Promise.all(positions)))
                .isEqualTo(IntStream.range(0, 200_000).boxed().toList());
    }

    @Test
    void allKeepsTheInputsOrderAndNulls() {
        Promise<List<String>> all =
                Promise.all(loop.sleep(9).then(slept -> "slow"), Promise.resolve(), Promise.resolve("fast"));
        assertThat(driver.await(all)).containsExactly("slow", null, "fast");
        assertThat(driver.await(Promise.all(List.of()))).isEmpty();
    }

    @Test
    void inputsOfOneCombinatorKeepTheirOwnHandlersAndMayRepeat() {
        Resolvers<String> first = Promise.withResolvers();
        Resolvers<String> second = Promise.withResolvers();
        Resolvers<String> third = Promise.withResolvers();
        third.promise().thenAccept(value -> log.add("before " + value));
        Promise<List<String>> all = Promise.all(first.promise(), second.promise(), third.promise(), first.promise());
        first.promise().thenAccept(value -> log.add("after " + value));
        third.promise().thenAccept(value -> log.add("after " + value));

        first.resolve("a");
        second.resolve("b");
        third.resolve("c");

        assertThat(driver.await(all)).containsExactly("a", "b", "c", "a");
        assertThat(log).containsExactly("after a", "before c", "after c");
    }

    @Test
    void allWithAFunctionKeepsEachType() {
        Promise<String> text = loop.sleep(9).then(slept -> "ab");
        Promise<Integer> count = Promise.resolve(2);
        Promise<String> twice = Promise.all(text, count, String::repeat);
        Promise<String> third = Promise.all(text, count, Promise.resolve('!'), (t, n, end) -> t.repeat(n) + end);
        Promise<List<String>> list = Promise.all(twice, third);
        assertThat(driver.await(list)).containsExactly("abab", "abab!");
        assertThat(reasonOf(Promise.all(rejectAfter(1, failure), count, String::repeat)))
                .isSameAs(failure);
        assertThat(reasonOf(Promise.all(text, count, (t, n) -> fail()))).isSameAs(failure);
    }

    @Test
    void combinatorTakesAnyIterableAndLeavesItsArgumentAlone() {
        List<Promise<Integer>> inputs = List.of(Promise.resolve(1), Promise.resolve(2));
        Iterable<Promise<Integer>> plain = () -> List.copyOf(inputs).iterator();
        assertThat(driver.await(Promise.all(plain))).containsExactly(1, 2);
        Promise<?>[] array = inputs.toArray(Promise<?>[]::new);
        assertThat(driver.await(Promise.<Object>all(array))).containsExactly(1, 2);
        assertThat(array).containsExactlyElementsOf(inputs);
    }

    @Test
    void inputThatNeverSettlesKeepsNoValueOfADecidedCombinator() {
        Promise<Object> never = Promise.withResolvers().promise();
        WeakReference<Object> winner =
                new WeakReference<>(driver.await(Promise.race(never, Promise.resolve(new Object()))));
        driver.runUntilIdle(); // A driver remembers what it last awaited.
        untilCollected("the value", winner);
        assertThat(never).hasToString("Promise { <pending> }");
    }

    @Test
    void errorsOfAnAggregateAreNotItsSuppressedList() {
        AggregateException all = (AggregateException) reasonOf(Promise.any(rejectAfter(1, failure)));
        all.addSuppressed(new IllegalStateException("a resource failed to close"));
        assertThat(all.errors()).containsExactly(failure);
        assertThat(all).hasStackTraceContaining("IOException: checked");
    }

    @Test
    void allFailsWithTheFirstRejectionAndHandlesTheLaterOnes() {
        assertThat(reasonOf(Promise.all(rejectAfter(9, new Exception("later")), rejectAfter(3, failure))))
                .isSameAs(failure);
        assertThat(driver.clock().currentTimeMillis()).isEqualTo(3);
        driver.runUntilIdle();
    }

    @Test
    void anyTakesTheFirstValueAndRaceTheFirstOutcome() {
        List<Promise<String>> inputs = List.of(loop.sleep(9).then(slept -> "value"), rejectAfter(3, failure));
        Promise<String> any = Promise.any(inputs);
        assertThat(reasonOf(Promise.race(inputs))).isSameAs(failure);
        assertThat(driver.await(any)).isEqualTo("value");
    }

    @Test
    void anyListsEveryReasonInTheInputsOrder() {
        Exception slow = new Exception("slow");
        Throwable reason = reasonOf(Promise.any(rejectAfter(9, slow), rejectAfter(3, failure), rejectAfter(1, slow)));
        assertThat(((AggregateException) reason).errors()).containsExactly(slow, failure, slow);
        assertThat(((AggregateException) reasonOf(Promise.any())).errors()).isEmpty();
    }

    @Test
    void raceOfNothingNeverSettles() {
        Promise<Object> race = Promise.race();
        driver.runUntilIdle();
        assertThat(race).hasToString("Promise { <pending> }");
    }

    private Promise<String> rejectAfter(int millis, Exception reason) {
        return loop.sleep(millis).then(slept -> {
            throw reason;
        });
    }

    @Test
    void rejectionIsReportedOnceForEachEndOfItsChains() {
        Promise<Object> rejected = Promise.reject(failure);
        rejected.then(value -> value).then(value -> value);
        rejected.andFinally(() -> {});
        rejected.catching(reason -> "handled");
        driver.runUntilIdle();
        assertThat(uncaught).containsExactly(failure, failure);
        uncaught.clear();
    }

    @Test
    void unhandledRejectionEndsARunBeforeItsNextCallback() {
        assertThatThrownBy(() -> PhaseLoop.run(other -> {
                    other.setImmediate(() -> log.add("immediate"));
                    Promise.reject(failure);
                }))
                .isSameAs(failure);
        assertThat(log).isEmpty();
    }

    @Test
    void lateCatchIsAnnouncedOnceHoweverManyHandlersCome() {
        PhaseLoop.builder()
                .onUnhandledRejection((reason, promise) -> log.add(promise))
                .onRejectionHandled(log::add)
                .run(other -> {
                    Promise<Object> rejected = Promise.reject(failure);
                    log.add(rejected);
                    other.setImmediate(() -> Promise.allSettled(rejected, rejected));
                });
        assertThat(log).hasSize(3).containsOnly(log.get(0));
    }

    @Test
    void promiseThatFollowsItselfOrNullIsRejectedWithTheCause() {
        Resolvers<Object> self = Promise.withResolvers();
        self.adopt(self.promise());
        assertThat(reasonOf(self.promise())).hasMessageContaining("resolved with itself");
        assertThat(reasonOf(Promise.resolve(1).thenCompose(value -> null))).hasMessageContaining("returned null");
        assertThat(reasonOf(Promise.tryCompose(() -> null))).hasMessageContaining("returned null");
    }

    @Test
    void promiseOfAnotherLoopIsRefusedWithTheRemedy() {
        try (PhaseLoop other = PhaseLoop.start()) {
            Promise<Integer> foreign = other.submit(() -> Promise.resolve().then(none -> Promise.resolve(1)))
                    .join();
            assertThatThrownBy(() -> Promise.all(foreign)).hasMessageContaining("Promise.from(promise.toFuture())");
            assertThat(reasonOf(Promise.resolve().thenCompose(none -> foreign))).hasMessageContaining("Promise.from");
            assertThat(driver.await(Promise.from(foreign.toFuture()))).isEqualTo(1);
        }
    }

    @Test
    void callFromAnotherThreadNamesBothThreadsAndChangesNothing() {
        Resolvers<String> source = Promise.withResolvers();
        for (ThrowingCallable call : List.<ThrowingCallable>of(
                () -> source.resolve("foreign"),
                () -> source.reject(failure),
                () -> source.promise().then(value -> value),
                () -> source.promise().andFinally(() -> {}),
                () -> loop.sleep(1),
                () -> loop.offload(() -> 1))) {
            assertThat(thrownElsewhere(call))
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContainingAll("\"other\"", Thread.currentThread().getName(), "submit()");
        }
        assertThat(thrownElsewhere(() -> Promise.resolve(1))).hasMessageContaining("Promise.resolve() needs a loop");
        source.resolve("own");
        assertThat(driver.await(source.promise())).isEqualTo("own");
    }

    @Test
    void nullArgumentIsNamedAtTheCall() {
        Promise<Integer> ok = Promise.resolve(1);
        for (ThrowingCallable call : List.<ThrowingCallable>of(
                () -> new Promise<>((Promise.Executor<Object>) null),
                () -> Promise.reject(null),
                () -> Promise.from(null),
                () -> Promise.tryCall(null),
                () -> Promise.all(ok, null),
                () -> Promise.any((Promise<Object>[]) null),
                () -> Promise.withResolvers().reject(null),
                () -> Settled.rejected(null),
                () -> ok.then(null),
                () -> ok.thenAccept(value -> {}, null),
                () -> ok.catching(null, reason -> 1),
                () -> ok.catchingAccept(Exception.class, null),
                () -> ok.catchingCompose(null, reason -> ok),
                () -> Promise.all(ok, ok, (CheckedBiFunction<Integer, Integer, Integer>) null),
                () -> ok.andFinally(null))) {
            assertThatThrownBy(call).isInstanceOf(NullPointerException.class).hasMessageContaining("was given a null");
        }
    }

    @Test
    void derivedPromiseKeepsNeitherItsHandlerNorItsInput() {
        Object[] held = {new Object()};
        WeakReference<Object> input = new WeakReference<>(held[0]);
        WeakReference<Object> captured = new WeakReference<>(held);
        Promise<Boolean> derived = Promise.resolve(held[0]).then(List.of(held, held)::contains);
        held = null;
        driver.runUntilIdle();
        untilCollected("the input", input);
        untilCollected("the handler", captured);
        assertThat(driver.await(derived)).isFalse();
    }
}
