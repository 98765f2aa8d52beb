package io.phaseloop.benchmarks;

import static io.phaseloop.benchmarks.Countdown.MILLION;

import io.phaseloop.Promise;
import io.phaseloop.Resolvers;
import io.phaseloop.function.CheckedFunction;
import java.util.ArrayList;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** One link of a promise chain, and one {@code Promise.all}. */
public class Promises extends OnContender {
    private final List<CheckedFunction<String, String>> handlers = List.of(v -> v, v -> v, v -> v, v -> v);

    /** Builds a chain of {@code size} links, then resolves it, until a million have run. */
    @Benchmark
    @OperationsPerInvocation(MILLION)
    public void chain() {
        Contender.runOn(loop, done -> chains(MILLION, done));
    }

    /** Makes {@code size} fulfilled promises and waits for them all, again and again. */
    @Benchmark
    @OperationsPerInvocation(MILLION / 10)
    public void all() {
        Contender.runOn(loop, done -> alls(MILLION / 10, done));
    }

    /** Like {@link #all()}, but the promises are fulfilled only after the call. */
    @Benchmark
    @OperationsPerInvocation(MILLION / 10)
    public void allPending() {
        Contender.runOn(loop, done -> allsPending(MILLION / 10, done));
    }

    private void allsPending(int left, Runnable done) {
        if (left == 0) {
            done.run();
            return;
        }
        Resolvers<String> gate = Promise.withResolvers();
        List<Promise<String>> inputs = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            inputs.add(gate.promise().then(handlers.get(i & 3)));
        }
        Promise.all(inputs).thenAccept(values -> allsPending(left - 1, done));
        gate.resolve("value");
    }

    private void alls(int left, Runnable done) {
        if (left == 0) {
            done.run();
            return;
        }
        List<Promise<String>> inputs = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            inputs.add(Promise.resolve("value"));
        }
        Promise.all(inputs).thenAccept(values -> alls(left - 1, done));
    }

    private void chains(int left, Runnable done) {
        if (left == 0) {
            done.run();
            return;
        }
        Resolvers<String> head = Promise.withResolvers();
        Promise<String> link = head.promise();
        for (int i = 0; i < size; i++) {
            link = link.then(handlers.get(i & 3));
        }
        link.thenRun(() -> chains(left - size, done));
        head.resolve("value");
    }
}
