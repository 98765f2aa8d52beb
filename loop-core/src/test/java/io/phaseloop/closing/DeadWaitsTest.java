package io.phaseloop.closing;

import static io.phaseloop.support.Waits.await;
import static io.phaseloop.support.Waits.failureOf;
import static io.phaseloop.support.Waits.onLoop;
import static io.phaseloop.support.Waits.until;
import static io.phaseloop.support.Waits.untilCollected;
import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.AbortSignal;
import io.phaseloop.AsyncLocal;
import io.phaseloop.LoopClosedException;
import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.events.Event;
import io.phaseloop.events.EventEmitter;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** The loop is never what keeps a dead wait alive, and still tells each that somebody can reach. */
class DeadWaitsTest {
    @AutoClose
    private final PhaseLoop loop = PhaseLoop.start();

    @Test
    void waitsWhoseSourceIsGoneAreGarbage() {
        assertCollected(() -> new EventEmitter(loop).once(Event.named("event")));
        assertCollected(() -> (Object) Promise.withResolvers().promise().toFuture());
        assertCollected(() -> Promise.from(new CompletableFuture<>()));
        assertCollected(() -> AbortSignal.timeout(3_600_000));
        assertCollected(() -> {
            AbortSignal signal = AbortSignal.timeout(3_600_000);
            AbortSignal.any(signal).onAbort(reason -> {}).close();
            return signal;
        });

        until("the bridge lets go", () -> onLoop(loop, loop::activeResources).isEmpty());
    }

    @Test
    void timerOfAnUnusedTimeoutSignalGoesWithIt() {
        AsyncLocal<Object> local = new AsyncLocal<>();
        assertCollected(() -> {
            Object contextOfTheTimer = new Object();
            local.run(contextOfTheTimer, () -> AbortSignal.timeout(3_600_000));
            return contextOfTheTimer;
        });
    }

    @Test
    void timeoutSignalWithAListenerStillFiresThoughNobodyRefersToIt() {
        List<String> log = new ArrayList<>();
        try (LoopDriver driver = PhaseLoop.builder().driver()) {
            AbortSignal.timeout(5).onAbort(reason -> log.add("direct"));
            AbortSignal.any(AbortSignal.timeout(6)).onAbort(reason -> log.add("through any"));
            System.gc();
            driver.advanceBy(Duration.ofMillis(6));
            assertThat(log).containsExactly("direct", "through any");
        }
    }

    @Test
    void callsAndWaitsThatCanBeReachedAreToldAfterACollection() {
        CompletableFuture<Throwable> ofCall = new CompletableFuture<>();
        CompletableFuture<Throwable> ofOnce = new CompletableFuture<>();
        EventEmitter emitter = new EventEmitter(loop);
        var unused = loop.submit(() -> Promise.withResolvers().promise()).exceptionally(ofCall::complete);
        onLoop(loop, () -> emitter.once(Event.named("event")).catchingAccept(ofOnce::complete));
        CompletableFuture<Object> dependent =
                onLoop(loop, () -> Promise.withResolvers().promise().toFuture().thenApply(value -> value));
        System.gc();
        loop.close();

        assertThat(List.of(await(ofCall), await(ofOnce), failureOf(dependent).getCause()))
                .hasOnlyElementsOfType(LoopClosedException.class);
        assertThat(emitter.loop()).isSameAs(loop);
    }

    @Test
    void unusedTerminatedStagesDoNotPileUpAndUsedOnesAllComplete() {
        CompletableFuture<Boolean> told = new CompletableFuture<>();
        var unused = loop.terminated().thenRun(() -> told.complete(true));
        CompletableFuture<Void> all = CompletableFuture.allOf(loop.terminated().toCompletableFuture());
        CompletableFuture<Void> kept = loop.terminated().toCompletableFuture();
        WeakReference<Object> dropped = new WeakReference<>(loop.terminated());
        for (int i = 0; i < 2000; i++) {
            assertThat(loop.terminated().toCompletableFuture()).isNotDone();
        }
        untilCollected("an unused stage", dropped);
        loop.close();

        assertThat(List.of(told, all, kept)).allMatch(CompletableFuture::isDone);
    }

    private void assertCollected(Callable<Object> wait) {
        untilCollected("the wait", onLoop(loop, () -> new WeakReference<>(wait.call())));
    }
}
