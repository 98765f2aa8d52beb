package io.phaseloop.spi;

import static io.phaseloop.support.Waits.onOtherThread;
import static org.assertj.core.api.Assertions.assertThat;

import io.phaseloop.AbortException;
import io.phaseloop.AbortSignal;
import io.phaseloop.LoopClosedException;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.PortFixture;
import io.phaseloop.Promise;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** The two bridges that every adapter's {@code fromPromise} and {@code toPromise} are made of. */
class PromiseBridgesTest extends PortFixture {
    private final List<Object> discarded = new ArrayList<>();
    private final AtomicReference<PromiseSink<String>> sink = new AtomicReference<>();

    @Test
    void callFromAnotherThreadBeginsInPollAndAnswersInAMicrotask() {
        PromiseCall call = SchedulerPort.of(loop)
                .<Phase>newCall(
                        signal -> Promise.resolve(loop.phase()),
                        begun -> log.addAll(List.of(begun, loop.phase())),
                        log::add,
                        discarded::add);
        onOtherThread(call::start);
        driver.runUntilIdle();

        assertThat(log).containsExactly(Phase.POLL, Phase.MICROTASK);
    }

    @Test
    void cancelledCallAbortsItsSignalDiscardsItsValueAndNoLongerCounts() {
        PromiseCall call = SchedulerPort.of(loop)
                .<String>newCall(
                        signal -> {
                            signal.onAbort(reason -> log.add("aborted"));
                            return loop.sleep(5).then(slept -> "late");
                        },
                        log::add,
                        log::add,
                        discarded::add);
        call.start();
        call.cancel();
        driver.runUntilIdle();
        loop.sleep(5);
        loop.shutdown();
        driver.runUntilIdle();

        assertThat(log).containsExactly("aborted");
        assertThat(discarded).containsExactly("late");
        assertThat(driver.clock().elapsed()).hasMillis(5);
    }

    @Test
    void sinkTakesTheFirstSignalAndDiscardsALaterValue() {
        Promise<String> promise = subscribe(null);
        onOtherThread(() -> {
            sink.get().resolve("first");
            sink.get().resolve("second");
        });

        assertThat(driver.await(promise)).isEqualTo("first");
        assertThat(discarded).containsExactly("second");
        assertThat(loop.activeResources()).isEmpty();
    }

    @Test
    void abortUnsubscribesAndRejects() {
        assertThat(reasonOf(subscribe(AbortSignal.timeout(5)))).isInstanceOf(AbortException.class);
        assertThat(log).containsExactly("unsubscribed");
    }

    @Test
    void cutUnsubscribesAndAValueAfterTheEndIsDiscarded() {
        subscribe(null).catchingAccept(reason -> log.add(reason.getClass()));
        driver.close();
        sink.get().resolve("after the end");

        assertThat(log).containsExactly("unsubscribed", LoopClosedException.class);
        assertThat(discarded).containsExactly("after the end");
    }

    @Test
    void runReturnsAKnownOutcomeThoughOffloadedWorkIgnoresItsInterrupt() {
        Semaphore never = new Semaphore(0);
        CompletableFuture<String> running = new CompletableFuture<>();
        try {
            String outcome = PromiseSink.run(PhaseLoop.builder().closeGracePeriod(Duration.ofMinutes(5)), own -> {
                own.offload(() -> {
                    running.complete("known");
                    never.acquireUninterruptibly();
                    return "too late";
                });
                return Promise.from(running);
            });
            assertThat(outcome).isEqualTo("known");
        } finally {
            never.release();
        }
    }

    private Promise<String> subscribe(AbortSignal signal) {
        return PromiseSink.<String>toPromise(signal, discarded::add, given -> {
            sink.set(given);
            return () -> log.add("unsubscribed");
        });
    }
}
