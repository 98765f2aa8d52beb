package io.phaseloop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.spi.IoPort;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OffloadTest extends PortFixture {
    private final CountDownLatch began = new CountDownLatch(1);
    private final CountDownLatch interrupted = new CountDownLatch(1);
    private final List<Runnable> queued = new ArrayList<>();

    @Test
    void defaultPoolIsBoundedAndMadeOfDaemons() {
        List<Thread> threads = driver.await(Promise.all(IntStream.range(0, 1000)
                .mapToObj(i -> loop.<Thread>offload(Thread::currentThread))
                .toList()));
        assertThat(threads).allMatch(Thread::isDaemon).doesNotContain(Thread.currentThread());
        assertThat(threads.stream().distinct())
                .hasSizeLessThanOrEqualTo(Math.max(4, Runtime.getRuntime().availableProcessors()));
    }

    @Test
    void workThatEndsAtOnceStillSettlesInPoll() {
        loop.setImmediate(() -> log.add("check"));
        loop.offload(() -> "poll", Runnable::run).thenAccept(log::add);
        loop.queuePendingCallback(() -> log.add("pending"));
        driver.runUntilIdle();
        assertThat(log).containsExactly("pending", "poll", "check");
    }

    @Test
    void failureOfTheWorkOrRefusalByTheExecutorRejects() {
        assertThat(reasonOf(loop.offload(() -> {
                    throw failure;
                })))
                .isSameAs(failure);
        assertThat(reasonOf(loop.offload(() -> 1, task -> {
                    throw new RejectedExecutionException("full");
                })))
                .hasMessage("full");
        assertThat(loop.activeResources()).isEmpty();
    }

    @Test
    void closingWaitsForWorkThatWasStarted() {
        loop.offload(() -> "done", queued::add).thenAccept(log::add);
        loop.shutdown();
        loop.setImmediate(() -> new Thread(queued.get(0)).start());
        driver.await(loop.terminated());
        assertThat(log).containsExactly("done");
    }

    @Test
    void abortInterruptsTheWorkAndFreesTheLoop() throws InterruptedException {
        AbortController controller = new AbortController();
        Promise<Boolean> promise = loop.offload(this::blockUntilInterrupted, controller.signal());
        began.await();
        controller.abort(failure);
        assertThat(loop.activeResources()).isEmpty();
        assertThat(reasonOf(promise)).isInstanceOf(AbortException.class).cause().isSameAs(failure);
        interrupted.await();
    }

    @Test
    void abortSkipsWorkThatHasNotBegun() {
        AbortController controller = new AbortController();
        Promise<Boolean> waiting = loop.offload(() -> log.add("ran"), queued::add, controller.signal());
        controller.abort();
        Promise<Boolean> late = loop.offload(() -> log.add("ran"), queued::add, controller.signal());
        queued.forEach(Runnable::run);
        assertThat(driver.await(Promise.allSettled(waiting, late))).allMatch(Settled.Rejected.class::isInstance);
        assertThat(log).isEmpty();
    }

    @Test
    void abortedLoopInterruptsItsWork() throws InterruptedException {
        assertThatThrownBy(() -> PhaseLoop.run(running -> {
                    running.offload(this::blockUntilInterrupted);
                    began.await();
                    throw failure;
                }))
                .isSameAs(failure);
        interrupted.await();
    }

    @Test
    void resultThatAnAbortedLoopCannotTakeIsDiscarded() {
        assertThatThrownBy(() -> PhaseLoop.builder()
                        .offloadExecutor(Runnable::run)
                        .run(running -> {
                            IoPort.of(running)
                                    .offload(
                                            IoPort.Work.READ,
                                            "open",
                                            () -> "file",
                                            outcome -> log.add("taken"),
                                            log::add);
                            throw failure;
                        }))
                .isSameAs(failure);
        assertThat(log).containsExactly("file");
    }

    private boolean blockUntilInterrupted() throws InterruptedException {
        began.countDown();
        try {
            new CountDownLatch(1).await();
            return true;
        } finally {
            interrupted.countDown();
        }
    }
}
