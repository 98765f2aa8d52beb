package io.phaseloop.conformance;

import static io.phaseloop.Async.async;
import static io.phaseloop.Async.await;

import io.phaseloop.AsyncLocal;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Resolvers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Java twins of the cases about promises and their context. */
class PromiseTwinsTest extends Twin {
    private final AsyncLocal<String> local = new AsyncLocal<>();
    private final Map<Integer, Resolvers<Integer>> waiting = new LinkedHashMap<>();

    @Test
    void promiseHops() {
        assertPrintsAsNode("promise-hops", loop -> {
            countRounds(8);
            Promise<Void> ok = Promise.resolve();
            at("settled", ok);
            at("async return value", Promise.tryCall(() -> 1));
            at("await once", ok.thenRun(() -> {}));
            at("resolve(promise)", new Promise<Void>((resolve, reject) -> resolve.adopt(ok)));
            at("async return promise", Promise.tryCompose(() -> ok));
            at("then returns promise", ok.thenCompose(value -> ok));
            at("catch passes through", ok.catchingAccept(reason -> {}));
            at("finally", ok.andFinally(() -> {}));
            at("all([])", Promise.all());
            at("all", Promise.all(ok));
            at("race", Promise.race(ok));
            at("any", Promise.any(ok));
            at("allSettled", Promise.allSettled(ok));
        });
    }

    @Test
    void promiseTry() {
        assertPrintsAsNode("promise-try", loop -> {
            countRounds(8);
            at("returns promise", Promise.tryCompose(() -> Promise.resolve(1)));
            at("returns value", Promise.tryCall(() -> {
                log("called");
                return 1;
            }));
            at("throws", Promise.tryCall(() -> {
                throw new IOException("thrown");
            }));
            at(
                    "finally waits",
                    Promise.resolve().andFinallyCompose(() -> Promise.resolve().thenRun(() -> {})));
            log("main");
        });
    }

    private void at(String name, Promise<?> promise) {
        promise.thenAccept(
                value -> log(round + " " + name), error -> log(round + " " + name + ": " + error.getMessage()));
    }

    @Test
    void lateCatch() {
        builder.onUnhandledRejection((why, promise) -> log("unhandledRejection " + why.getMessage()))
                .onRejectionHandled(promise -> log("rejectionHandled"));
        assertPrintsAsNode("late-catch", loop -> {
            catchIn("microtask", loop::queueMicrotask);
            catchIn("tick-after-microtask", task -> loop.queueMicrotask(() -> loop.nextTick(task)));
            catchIn("immediate", loop::setImmediate);
        });
    }

    private void catchIn(String name, Executor defer) {
        Promise<Void> rejected = Promise.reject(new Exception(name));
        defer.execute(() -> rejected.catchingAccept(why -> log("caught " + name)));
    }

    @Test
    void rejectionReports() {
        List<Promise<?>> promises = new ArrayList<>();
        builder.onRejectionHandled(promise -> log("handled first: " + (promises.indexOf(promise) == 0)));
        builder.onUnhandledRejection((why, promise) -> {
            log("unhandled " + why.getMessage() + " with " + local.get());
            if (why.getMessage().equals("first")) {
                promise.catchingAccept(again -> log("caught first"));
                promises.get(1).catchingAccept(again -> log("caught second"));
                Promise.reject(new Exception("in handler"));
                promise.loop().nextTick(() -> log("tick"));
            }
        });
        assertPrintsAsNode("rejection-reports", loop -> {
            Resolvers<Void> first = Promise.withResolvers();
            Resolvers<Void> second = Promise.withResolvers();
            promises.addAll(List.of(first.promise(), second.promise()));
            local.run("one", () -> first.reject(new Exception("first")));
            second.reject(new Exception("second"));
        });
    }

    @Test
    void chainedBatches() {
        assertPrintsAsNode("chained-batches", loop -> {
            loop.setImmediate(() -> load(9));
            twoLoads(1, 0);
            twoLoads(2, 1);
            twoLoads(3, 5);
        });
    }

    private void twoLoads(int key, int hops) {
        async(() -> {
            for (int i = 0; i < hops; i++) {
                await(null);
            }
            await(load(await(load(key)) + 10));
        });
    }

    private Promise<Integer> load(int key) {
        PhaseLoop loop = PhaseLoop.current();
        return new Promise<>((resolve, reject) -> {
            if (waiting.isEmpty()) {
                loop.queueMicrotask(() -> loop.nextTick(this::flush));
            }
            waiting.put(key, resolve);
        });
    }

    private void flush() {
        Map<Integer, Resolvers<Integer>> batch = new LinkedHashMap<>(waiting);
        waiting.clear();
        log("batch " + batch.keySet().stream().map(String::valueOf).collect(Collectors.joining(",")));
        PhaseLoop.current().queueMicrotask(() -> batch.forEach((key, resolve) -> resolve.accept(key)));
    }

    @Test
    void contextInQueue() {
        List<Runnable> jobs = new ArrayList<>();
        assertPrintsAsNode("context-in-queue", loop -> {
            local.run("submitter", () -> {
                jobs.add(say("plain callback"));
                new Promise<Void>((resolve, reject) -> jobs.add(resolve::resolve)).thenRun(say("promise gate")::run);
                loop.nextTick(say("tick"));
                loop.setImmediate(say("immediate"));
            });
            local.run("worker", () -> loop.setImmediate(() -> jobs.forEach(Runnable::run)));
        });
    }

    private Runnable say(String what) {
        return () -> log(what + ": " + local.get());
    }
}
