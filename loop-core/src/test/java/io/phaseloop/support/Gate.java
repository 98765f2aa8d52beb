package io.phaseloop.support;

import io.phaseloop.PhaseLoop;
import java.util.concurrent.CompletableFuture;

/** Holds a loop inside one poll callback, so that a test decides what is waiting when it goes on. */
public final class Gate implements AutoCloseable {
    private final CompletableFuture<Runnable> opened = new CompletableFuture<>();

    private Gate() {}

    /** Returns once the loop is held. */
    public static Gate hold(PhaseLoop loop) {
        Gate gate = new Gate();
        CompletableFuture<Void> entered = new CompletableFuture<>();
        loop.execute(() -> {
            entered.complete(null);
            gate.opened.join().run();
        });
        Waits.await(entered);
        return gate;
    }

    /** Lets the loop go on, starting with {@code rest} in the callback that was held. */
    public void open(Runnable rest) {
        opened.complete(rest);
    }

    public void open() {
        open(() -> {});
    }

    @Override
    public void close() {
        open();
    }
}
