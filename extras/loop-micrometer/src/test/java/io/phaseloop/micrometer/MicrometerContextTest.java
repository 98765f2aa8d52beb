package io.phaseloop.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.context.ContextRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.phaseloop.AsyncLocal;
import io.phaseloop.LoopBuilder;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Resolvers;
import io.phaseloop.VirtualClock;
import io.phaseloop.reactor.ReactorLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

class MicrometerContextTest {
    private final ObservationRegistry observations = ObservationRegistry.create();
    private final List<String> log = new CopyOnWriteArrayList<>();
    private final LoopBuilder loops = PhaseLoop.builder().contextCarrier(MicrometerContext.carrier());

    MicrometerContextTest() {
        observations.observationConfig().observationHandler(context -> true);
    }

    @AfterEach
    void threadIsLeftClean() {
        assertThat(state()).isEqualTo("null/null");
    }

    @Test
    void interleavedRequestsEachSeeTheirOwnStateInEveryKindOfCallback() {
        Random random = new Random(1);
        List<String> expected = new ArrayList<>();
        loops.clock(new VirtualClock()).run(loop -> {
            Promise<Void> shared = loop.sleep(2);
            List<Consumer<Runnable>> ways = List.of(
                    loop::nextTick,
                    loop::queueMicrotask,
                    loop::setImmediate,
                    loop::queuePendingCallback,
                    loop::queueCloseCallback,
                    next -> loop.setTimeout(next, random.nextInt(3)),
                    next -> shared.thenRun(next::run),
                    next -> Promise.reject(new Exception()).catchingAccept(failure -> next.run()),
                    next -> shared.andFinally(next::run),
                    next -> Promise.from(CompletableFuture.completedFuture(1)).thenRun(next::run),
                    next -> loop.offload(this::state).thenAccept(seen -> {
                        assertThat(seen).isEqualTo(state());
                        next.run();
                    }));
            for (int request = 0; request < 20; request++) {
                String id = "r" + request;
                expected.add(id + " ends as " + id + "/" + id);
                inRequest(id, () -> wander(id, 30, ways, random));
            }
        });
        assertThat(log).containsExactlyInAnyOrderElementsOf(expected);
    }

    private void wander(String id, int steps, List<Consumer<Runnable>> ways, Random random) {
        assertThat(state()).isEqualTo(id + "/" + id);
        if (steps == 0) {
            note(id + " ends as");
        } else {
            ways.get(random.nextInt(ways.size())).accept(() -> wander(id, steps - 1, ways, random));
        }
    }

    @Test
    void errorHandlersSeeTheStateOfTheRequestThatFailed() {
        loops.onUncaughtException(failure -> note("uncaught " + failure.getMessage()))
                .onUnhandledRejection((reason, promise) -> note("unhandled " + reason.getMessage()))
                .run(loop -> {
                    inRequest("a", () -> loop.setImmediate(() -> fail("a")));
                    inRequest("b", () -> loop.immediate().thenRun(() -> fail("b")));
                    inRequest("c", () -> Promise.reject(new Exception("c")));
                    inRequest("d", () -> loop.offload(() -> fail("d")));
                    loop.setImmediate(() -> fail("nobody"));
                });
        assertThat(log)
                .containsExactlyInAnyOrder(
                        "uncaught a a/a",
                        "unhandled b b/b",
                        "unhandled c c/c",
                        "unhandled d d/d",
                        "uncaught nobody null/null");
    }

    @Test
    void whatACallbackLeavesInTheMdcReachesOnlyWhatItScheduled() {
        loops.run(loop -> {
            Resolvers<Integer> earlier = Promise.withResolvers();
            earlier.promise().thenRun(() -> note("registered earlier"));
            loop.schedulers().poll().execute(() -> {
                MDC.put("request", "careless");
                loop.setImmediate(() -> note("its own"));
                earlier.resolve(1);
            });
            loop.schedulers().poll().execute(() -> note("next task"));
        });
        assertThat(log).containsExactly("registered earlier null/null", "next task null/null", "its own careless/null");
    }

    @Test
    void submitAndFromPromiseBringTheCallersStateToTheLoop() {
        try (PhaseLoop loop = loops.start()) {
            inRequest(
                    "a",
                    () -> log.add(loop.submit(() -> loop.immediate().then(reached -> state()))
                            .join()));
            inRequest(
                    "b",
                    () -> log.add(ReactorLoop.fromPromise(loop, () -> loop.offload(this::state))
                            .block()));
            log.add(loop.submit(() -> Promise.resolve(state())).join());
        }
        assertThat(log).containsExactly("a/a", "b/b", "null/null");
    }

    @Test
    void threadLocalOfARegistryIsCarriedBesideAsyncLocals() {
        ThreadLocal<String> tenant = new ThreadLocal<>();
        AsyncLocal<String> user = new AsyncLocal<>();
        ContextRegistry registry = new ContextRegistry();
        PhaseLoop.builder().contextCarrier(MicrometerContext.carrier(registry)).run(loop -> {
            registry.registerThreadLocalAccessor("tenant", tenant);
            tenant.set("acme");
            user.run("ada", () -> loop.setImmediate(() -> log.add(tenant.get() + " " + user.get())));
            tenant.remove();
        });
        assertThat(log).containsExactly("acme ada");
    }

    private void inRequest(String id, Runnable action) {
        MDC.put("request", id);
        try {
            Observation.createNotStarted(id, observations).observe(action);
        } finally {
            MDC.remove("request");
        }
    }

    private void note(String what) {
        log.add(what + " " + state());
    }

    private String state() {
        Observation current = observations.getCurrentObservation();
        return MDC.get("request") + "/"
                + (current == null ? null : current.getContext().getName());
    }

    private static Void fail(String message) {
        throw new IllegalStateException(message);
    }
}
