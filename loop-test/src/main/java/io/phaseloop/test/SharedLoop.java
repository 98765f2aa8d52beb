package io.phaseloop.test;

import static io.phaseloop.spi.Arguments.required;

import io.phaseloop.ActiveResource;
import io.phaseloop.LoopBuilder;
import io.phaseloop.LoopDriver;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import io.phaseloop.Registration;
import io.phaseloop.internal.Failures;
import io.phaseloop.test.internal.LastResort;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.opentest4j.AssertionFailedError;

/**
 * A loop on real time and on a thread of its own, for a container that outlives a test, such as a Spring context. A
 * {@link Source} makes it the loop of a {@link PhaseLoopTest}, which may then block on calls into the service.
 *
 * <p>Tests take turns on it. Each fails on the uncaught errors of its turn, and on what it leaves behind that was not
 * there when it began. The loop carries on either way. Any thread may use this object.
 */
public final class SharedLoop implements AutoCloseable {
    /** A client may have its answer before the server has cancelled its deadline and closed its socket. */
    private static final long WIND_DOWN_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final long RECHECK_MILLIS = 5;

    private final Watchers watchers = new Watchers(Limits.RUNAWAY);
    private final Semaphore turns = new Semaphore(1);
    private final PhaseLoop loop;
    private volatile @Nullable Turn turn;

    private SharedLoop(LoopBuilder options) {
        loop = options.onUncaughtException(this::report).listener(watchers).start();
    }

    /** Starts a loop with these options, to which it adds the kit's listeners and its handler of uncaught exceptions. */
    public static SharedLoop start(LoopBuilder options) {
        return new SharedLoop(required(options, "start", "builder"));
    }

    /** The loop. */
    public PhaseLoop loop() {
        return loop;
    }

    /** Closes the loop. */
    @Override
    public void close() {
        loop.close();
    }

    /** Waits for the test before this one to finish. */
    TestLoop takeTurn(Duration realTimeLimit) throws InterruptedException {
        turns.acquire();
        try {
            Turn next = new Turn(realTimeLimit);
            turn = next;
            return next;
        } catch (Throwable failure) {
            turns.release();
            throw failure;
        }
    }

    private void report(Throwable failure) {
        Turn current = turn;
        if (current != null) {
            current.failures.add(failure);
        } else {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
        }
    }

    /** The service by which a framework's glue gives tests the loop of its container. */
    @FunctionalInterface
    public interface Source {
        /** The loop for this test, or none if the test is not the framework's. Asked before its fixtures run. */
        Optional<SharedLoop> loopFor(ExtensionContext test);
    }

    private final class Turn implements TestLoop {
        private final List<Throwable> failures = new CopyOnWriteArrayList<>();
        private final OrderLog log = watchers.newLog(loop);
        private final Duration realTimeLimit;
        private final List<ActiveResource> atStart;
        private final Registration route;

        Turn(Duration realTimeLimit) {
            this.realTimeLimit = realTimeLimit;
            this.atStart = ask(() -> loop.immediate().then(turned -> loop.activeResources()));
            this.route = new LastResort().routeErrorsTo(loop);
        }

        @Override
        public PhaseLoop loop() {
            return loop;
        }

        @Override
        public LoopDriver driver() {
            throw new ExtensionConfigurationException(loop + " runs on a thread of its own, so this test has no"
                    + " LoopDriver and cannot be a suspend fun. Take the PhaseLoop, and call submit() or runBlocking.");
        }

        @Override
        public OrderLog log() {
            return log;
        }

        @Override
        public void finish(boolean hasFailed) {
            try {
                long deadline = System.nanoTime() + WIND_DOWN_NANOS;
                List<ActiveResource> left = ask(() -> leftBehind(deadline));
                Leaks.assertNone(loop, hasFailed || !failures.isEmpty() ? List.of() : left);
            } catch (Throwable failure) {
                failures.add(failure);
            } finally {
                route.close();
                turn = null;
                turns.release();
            }
            if (!failures.isEmpty()) {
                throw Failures.rethrow(TestLoop.combined(failures));
            }
        }

        private Promise<List<ActiveResource>> leftBehind(long deadline) {
            return loop.immediate().thenCompose(turned -> {
                List<ActiveResource> left = new ArrayList<>(loop.activeResources());
                atStart.forEach(left::remove);
                return left.isEmpty() || System.nanoTime() - deadline > 0
                        ? Promise.resolve(left)
                        : loop.sleep(RECHECK_MILLIS).thenCompose(slept -> leftBehind(deadline));
            });
        }

        private <T> T ask(Callable<Promise<T>> question) {
            try {
                return loop.submit(question).get(realTimeLimit.toNanos() + WIND_DOWN_NANOS, TimeUnit.NANOSECONDS);
            } catch (TimeoutException e) {
                throw new AssertionFailedError(loop + " has not answered for " + realTimeLimit.toMillis()
                        + " ms of real time. Find the callback that blocks it, or raise the real-time limit.");
            } catch (ExecutionException | InterruptedException e) {
                throw Failures.rethrow(e);
            }
        }
    }
}
