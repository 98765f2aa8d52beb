package io.phaseloop.benchmarks;

import static io.phaseloop.Async.async;
import static io.phaseloop.Async.await;
import static io.phaseloop.Async.forAwait;
import static io.phaseloop.Async.generator;
import static io.phaseloop.benchmarks.Countdown.MILLION;

import io.phaseloop.Promise;
import io.phaseloop.async.AsyncAction;
import io.phaseloop.async.AsyncGenerator;
import java.util.List;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;

/** Woven async functions and generators. */
public class Awaits extends OnContender {
    /** Four bodies, so that the call that resumes one is not monomorphic. */
    private final List<Function<String, Promise<String>>> functions = List.of(
            value -> async(() -> await(Promise.resolve(value))),
            value -> async(() -> await(Promise.resolve(value))),
            value -> async(() -> await(Promise.resolve(value))),
            value -> async(() -> await(Promise.resolve(value))));

    /** Makes a settled promise and awaits it. */
    @Benchmark
    @OperationsPerInvocation(MILLION)
    public void settled() {
        run(() -> {
            for (int i = 0; i < MILLION; i++) {
                await(Promise.resolve("value"));
            }
        });
    }

    /** Calls a function that awaits once, and awaits that. */
    @Benchmark
    @OperationsPerInvocation(MILLION)
    public void calls() {
        run(() -> {
            for (int i = 0; i < MILLION; i++) {
                await(functions.get(i & 3).apply("value"));
            }
        });
    }

    /** One yield, and one turn of the for-await loop that reads it. */
    @Benchmark
    @OperationsPerInvocation(MILLION)
    public void generated() {
        run(() -> {
            AsyncGenerator<String> values = generator(out -> {
                for (int i = 0; i < MILLION; i++) {
                    out.yield("value");
                }
            });
            int length = 0;
            for (String value : forAwait(values)) {
                length += value.length();
            }
            if (length != 5 * MILLION) {
                throw new IllegalStateException("The loop read " + length + " characters.");
            }
        });
    }

    private void run(AsyncAction body) {
        Contender.runOn(loop, done -> async(body).thenRun(done::run));
    }
}
