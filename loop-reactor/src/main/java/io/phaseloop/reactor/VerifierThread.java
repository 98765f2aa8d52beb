package io.phaseloop.reactor;

import io.phaseloop.LoopDriver;
import io.phaseloop.Registration;
import io.phaseloop.Settled;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.spi.TestKit;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/**
 * Lets a loop run while a {@code StepVerifier} waits. The verifier blocks its thread and offers no hook, so it gets a
 * thread of its own, and hands each step that acts back to the driver's. That one runs the loop between the steps.
 *
 * <p>The driver's thread only, unless noted.
 */
final class VerifierThread {
    private static final ThreadLocal<Boolean> verifying = ThreadLocal.withInitial(() -> false);

    private final LoopDriver driver;

    /** One thread from the subscription to the verdict, because the verifier holds a lock for that long. */
    private @Nullable ExecutorService executor;

    private volatile @Nullable Thread thread;

    /** Completed by the verifier's thread, which then waits until the step has run and there is a new one of these. */
    private volatile CompletableFuture<Runnable> nextStep = new CompletableFuture<>();

    /** How far the steps have let the clock go. */
    private Duration granted = Duration.ZERO;

    /** Whether the verifier has its next step ready, so that the loop must not run before it. */
    private boolean stepFollows;

    /** The verifier would report it as a signal of the source's, or wrap it. */
    private @Nullable Throwable loopFailure;

    private boolean subscribed;
    private volatile Registration hooks = () -> {};

    VerifierThread(LoopDriver driver) {
        this.driver = driver;
    }

    /** Calls the verifier on its thread, and serves it until it returns. A call that only subscribes does not end it. */
    <T> T call(Callable<T> verify, boolean ends) {
        LoopPort.of(driver.loop()).checkThread("verify");
        ExecutorService verifier = executor != null ? executor : begin();
        CompletableFuture<Settled<T>> verdict = new CompletableFuture<>();
        nextStep = new CompletableFuture<>();
        stepFollows = true;
        verifier.execute(() -> {
            onDriver(() -> stepFollows = !subscribed);
            Settled<T> outcome = attempt(verify);
            nextStep.complete(() -> verdict.complete(outcome));
        });
        boolean goesOn = false;
        try {
            T value = serveUntil(verdict, ends);
            goesOn = !ends;
            return value;
        } finally {
            if (!goesOn) {
                end(verifier, verdict);
            }
        }
    }

    private ExecutorService begin() {
        if (verifying.get()) {
            throw new IllegalStateException("A verifier of this thread has subscribed and not yet been verified. It"
                    + " holds Reactor's virtual time for the whole JVM, so call its verify() first.");
        }
        verifying.set(true);
        granted = Duration.ZERO;
        subscribed = false;
        ExecutorService verifier = Executors.newSingleThreadExecutor(this::newThread);
        executor = verifier;
        return verifier;
    }

    private <T> T serveUntil(CompletableFuture<Settled<T>> verdict, boolean ends) {
        while (!verdict.isDone()) {
            if (ends && !stepFollows && driver.loop().inLoop()) {
                driver.awaitUpTo(granted, nextStep);
            }
            nextStep.join().run();
            if (loopFailure != null) {
                return Settled.<T>rejected(loopFailure).getOrThrow();
            }
        }
        T value = verdict.join().getOrThrow();
        if (ends && driver.loop().inLoop() && granted.compareTo(driver.clock().elapsed()) > 0) {
            driver.advanceTo(granted);
        }
        return value;
    }

    /** The verifier must have put Reactor's factory back before the test goes on, even if the loop has failed. */
    private void end(ExecutorService verifier, CompletableFuture<?> verdict) {
        executor = null;
        verifying.remove();
        verifier.shutdownNow();
        while (!verdict.isDone()) {
            nextStep.join().run();
        }
    }

    /** Any thread. Runs the step on the driver's thread if this is the verifier's, and otherwise here. */
    void onDriver(Runnable step) {
        if (Thread.currentThread() != thread) {
            step.run();
            return;
        }
        CompletableFuture<Settled<Boolean>> done = new CompletableFuture<>();
        nextStep.complete(() -> {
            nextStep = new CompletableFuture<>();
            stepFollows = false;
            done.complete(attempt(() -> {
                step.run();
                return true;
            }));
        });
        done.join().getOrThrow();
    }

    /** Any thread. Runs a {@code then}, and after it the loop, unless another step is to act first. */
    void runTask(Runnable task, boolean isFollowed) {
        onDriver(() -> {
            task.run();
            if (isFollowed && isBetweenAdvances()) {
                stepFollows = true;
            } else {
                runWhatIsDue();
            }
        });
    }

    void grant(Duration time) {
        Duration now = driver.clock().elapsed();
        granted = (granted.compareTo(now) > 0 ? granted : now).plus(time);
        runWhatIsDue();
    }

    /** Any thread. Spends what credit it can. Does nothing off the driver's thread, or inside a callback. */
    void runWhatIsDue() {
        if (isBetweenAdvances() && subscribed) {
            try {
                driver.advanceUpTo(granted);
            } catch (Throwable failure) {
                loopFailure = failure;
                throw failure;
            }
        }
    }

    private boolean isBetweenAdvances() {
        return driver.loop().inLoop() && !LoopPort.isInCallback();
    }

    /** Subscribes with the loop installed. By now the verifier has put its own factory in place, which ours must cover. */
    void subscribe(Runnable subscription) {
        onDriver(() -> {
            install();
            subscription.run();
            subscribed = true;
            runWhatIsDue();
        });
    }

    private void install() {
        Registration install = ReactorLoop.install(driver.loop());
        Registration route = TestKit.find().routeErrorsTo(driver.loop());
        hooks = () -> {
            route.close();
            install.close();
        };
    }

    void uninstall() {
        hooks.close();
    }

    private Thread newThread(Runnable body) {
        Thread made = new Thread(null, body, "phaseloop-verifier", 0, false);
        made.setDaemon(true);
        thread = made;
        return made;
    }

    private static <T> Settled<T> attempt(Callable<T> action) {
        try {
            return Settled.fulfilled(action.call());
        } catch (Throwable failure) {
            return Settled.rejected(failure);
        }
    }
}
