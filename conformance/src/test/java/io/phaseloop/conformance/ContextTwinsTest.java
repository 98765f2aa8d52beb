package io.phaseloop.conformance;

import io.phaseloop.AsyncLocal;
import io.phaseloop.Promise;
import io.phaseloop.TimerHandle;
import org.junit.jupiter.api.Test;

/** Java twins of the cases about the context that a callback sees. */
class ContextTwinsTest extends Twin {
    private final AsyncLocal<String> who = new AsyncLocal<>();

    @Test
    void uncaughtContext() {
        builder.onUncaughtException(error -> show(error.getMessage()).run());
        assertPrintsAsNode(
                "uncaught-context",
                loop -> who.run("request", () -> {
                    loop.setTimeout(() -> loop.nextTick(fail("tick")), 1);
                    loop.setTimeout(() -> loop.setImmediate(fail("immediate")), 50);
                    loop.setTimeout(fail("timer"), 100);
                    loop.setTimeout(() -> loop.queueMicrotask(fail("microtask")), 150);
                    loop.setTimeout(() -> Promise.reject(new Exception("rejection")), 200);
                }));
    }

    @Test
    void refreshContext() {
        assertPrintsAsNode("refresh-context", loop -> {
            TimerHandle waiting = who.call("maker", () -> loop.setTimeout(show("refreshed while waiting"), 20));
            who.run("refresher", waiting::refresh);
            TimerHandle fired = who.call("maker", () -> loop.setTimeout(show("timer"), 80));
            loop.setTimeout(() -> who.run("refresher", fired::refresh), 160);
            loop.setTimeout(fired::refresh, 320);
        });
    }

    private Runnable show(String label) {
        return () -> log(label + " sees " + who.get());
    }

    private static Runnable fail(String message) {
        return () -> {
            throw new RuntimeException(message);
        };
    }
}
