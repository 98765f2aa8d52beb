package io.phaseloop.examples;

import io.phaseloop.PhaseLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Waits for a timer by checking a flag over and over. With {@code nextTick} the timer never gets its turn, and the
 * watchdog says why. With {@code setImmediate} it does.
 */
public final class EndlessNextTick {
    private final PhaseLoop loop;
    private final CompletableFuture<Boolean> outcome = new CompletableFuture<>();
    private volatile boolean ready;

    private EndlessNextTick(PhaseLoop loop) {
        this.loop = loop;
    }

    public static void main(String[] args) {
        try (PhaseLoop loop = PhaseLoop.builder().name("starved").start()) {
            EndlessNextTick example = new EndlessNextTick(loop);
            System.out.println("With nextTick, " + example.race(example::waitWithNextTick));
        }
        try (PhaseLoop loop = PhaseLoop.builder().name("cured").start()) {
            EndlessNextTick example = new EndlessNextTick(loop);
            System.out.println("With setImmediate, " + example.race(example::waitWithImmediate));
        }
    }

    // snippet
    void waitWithNextTick() {
        if (!ready) {
            loop.nextTick(this::waitWithNextTick); // the timer that sets `ready` never runs
        }
    }

    void waitWithImmediate() {
        if (!ready) {
            loop.setImmediate(this::waitWithImmediate); // timers and I/O run between the checks
        }
    }
    // end snippet

    private String race(Runnable waiting) {
        loop.execute(() -> {
            loop.setTimeout(
                    () -> {
                        ready = true;
                        outcome.complete(true);
                    },
                    10);
            waiting.run();
        });
        boolean fired = outcome.completeOnTimeout(false, 4, TimeUnit.SECONDS).join();
        // Ends the chain, which closing would otherwise wait out its grace period for.
        ready = true;
        return fired ? "the 10 ms timer fired." : "the 10 ms timer had not fired after 4 s.";
    }
}
