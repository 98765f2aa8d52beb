package io.phaseloop;

import static io.phaseloop.support.Waits.await;
import static io.phaseloop.support.Waits.failureOf;
import static io.phaseloop.support.Waits.onLoop;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.phaseloop.spi.CloseNotice;
import io.phaseloop.spi.LoopPort;
import io.phaseloop.support.EachScheduler;
import io.phaseloop.support.Gate;
import io.phaseloop.support.LoopRun;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ClosingTest {
    private final List<String> log = new CopyOnWriteArrayList<>();
    private final PhaseLoop loop =
            PhaseLoop.builder().closeGracePeriod(Duration.ofSeconds(30)).start();
    private final LoopPort port = LoopPort.of(loop);

    @AfterEach
    void closesWithoutForce() {
        loop.close();
        assertThat(loop.terminated().toCompletableFuture()).isCompleted();
    }

    @Test
    void shutdownReturnsAtOnceAndTerminatedCompletesAtTheEnd() {
        try (Gate gate = Gate.hold(loop)) {
            loop.shutdown();
            loop.shutdown();

            assertThat(loop.isShutdown()).isTrue();
            assertThat(loop.terminated().toCompletableFuture()).isNotDone();
            gate.open();
        }
        assertThat(failureOf(loop.terminated())).isNull();
    }

    @Test
    void noCallerCanCompleteTerminatedForAnother() {
        loop.terminated().toCompletableFuture().complete(null);

        assertThat(loop.terminated().toCompletableFuture()).isNotDone();
    }

    @EachScheduler
    void taskAcceptedBeforeClosingRunsAndALaterOneIsRefused(Phase phase) {
        PhaseScheduler scheduler = loop.schedulers().get(phase);
        try (Gate gate = Gate.hold(loop)) {
            scheduler.execute(() -> log.add("accepted " + loop.phase()));
            loop.shutdown();

            assertThatThrownBy(() -> scheduler.execute(() -> log.add("refused")))
                    .isInstanceOf(RejectedExecutionException.class)
                    .hasMessageContaining(loop + " is closing or has ended");
            gate.open();
        }
        loop.close();

        assertThat(log).containsExactly("accepted " + phase);
    }

    @Test
    void closingRefusesSubmitAndKeepAliveButAdmitsCompletionsAndCancellations() {
        KeepAlive work = port.beginWork("work");
        loop.shutdown();

        assertThatThrownBy(() -> onLoop(loop, () -> log.add("submit"))).isInstanceOf(RejectedExecutionException.class);
        assertThatThrownBy(loop::keepAlive).isInstanceOf(RejectedExecutionException.class);
        assertThat(port.deliver(() -> log.add("completion"))).isTrue();
        port.runOrDeliver(() -> log.add("cancellation"));
        work.close();
        loop.close();

        assertThat(log).containsExactly("completion", "cancellation");
    }

    @Test
    void afterTheEndNothingIsAdmittedAndCancellingDoesNothing() {
        TimerHandle timer = onLoop(loop, () -> loop.setTimeout(() -> log.add("timer"), 60_000));
        KeepAlive hold = loop.keepAlive();
        loop.close();

        timer.cancel();
        hold.close();
        assertThat(port.deliver(() -> log.add("completion"))).isFalse();
        port.retainUntilClose(notice("late"));
        assertThatThrownBy(() -> port.beginWork("work")).isInstanceOf(RejectedExecutionException.class);
        assertThat(log).containsExactly("late ended");
    }

    @Test
    void timersAreStillSetWhenClosingBeginsAndCancelledAtTheCut() {
        onLoop(loop, () -> loop.setInterval(() -> log.add("interval"), 60_000));
        port.retainUntilClose(new CloseNotice() {
            @Override
            public void closing() {
                log.add("closing sees " + loop.activeResources());
            }

            @Override
            public void cut(LoopClosedException why) {
                log.add("cut sees " + loop.activeResources());
            }
        });
        loop.close();

        assertThat(log).containsExactly("closing sees [interval of 60000 ms]", "cut sees []");
    }

    @Test
    void noticesHearInOrderAndOnceUnlessRemoved() {
        port.retainUntilClose(notice("first"));
        Registration removed = port.retainUntilClose(notice("removed"));
        port.retainUntilClose(notice("second"));
        removed.close();
        loop.close();
        loop.close();

        assertThat(log).containsExactly("first closing", "second closing", "first ended", "second ended");
    }

    @Test
    void noticeAddedWhileClosingStillHearsOfIt() {
        loop.execute(() -> {
            loop.shutdown();
            loop.setImmediate(() -> port.retainUntilClose(notice("late")));
        });
        await(loop.terminated());

        assertThat(log).containsExactly("late closing", "late ended");
    }

    @Test
    void noticeHearsOnceThatTheLoopIsDrainedAndMayQueueWork() {
        port.retainUntilClose(lastWords(loop));
        loop.schedulers().timers().execute(() -> log.add("left"));
        loop.close();

        assertThat(log).containsExactly("left", "drained in MAIN", "last words");
    }

    @Test
    void drivenLoopThatHadRunDryIsDrainedOnlyByClosing() {
        try (LoopDriver driver = PhaseLoop.builder().driver()) {
            LoopPort.of(driver.loop()).retainUntilClose(lastWords(driver.loop()));
            driver.runUntilIdle();
            assertThat(log).isEmpty();
        }
        assertThat(log).containsExactly("drained in MAIN", "last words");
    }

    private CloseNotice lastWords(PhaseLoop on) {
        return new CloseNotice() {
            @Override
            public void drained() {
                log.add("drained in " + on.phase());
                on.setImmediate(() -> log.add("last words"));
            }
        };
    }

    @Test
    void cutCancelsDelayedTimersOldAndNewButRunsUndelayedOnes() {
        loop.execute(() -> {
            loop.setTimeout(() -> log.add("old delay"), 1);
            loop.setInterval(() -> log.add("old interval"), 0);
            loop.setTimeout(() -> log.add("old undelayed"), 0);
            loop.shutdownNow();
            loop.setImmediate(() -> {
                loop.setTimeout(() -> log.add("new delay"), 1).refresh();
                loop.setTimeout(() -> log.add("new fraction"), Duration.ofNanos(1));
                loop.setInterval(() -> log.add("new interval"), 1);
                loop.setTimeout(() -> log.add("new undelayed"), 0);
            });
        });
        await(loop.terminated());

        assertThat(log).containsExactly("old undelayed", "new undelayed");
    }

    @Test
    void closeInsideAnIntervalReturnsAtOnceAndStopsIt() {
        loop.execute(() -> loop.setInterval(
                () -> {
                    loop.close();
                    log.add("close returned");
                    loop.nextTick(() -> log.add("tick"));
                },
                1));
        await(loop.terminated());

        assertThat(log).containsExactly("close returned", "tick");
    }

    @Test
    void shutdownFromAListenerWakesAnIdleLoop() {
        PhaseLoop listened = PhaseLoop.builder()
                .listener(new LoopListener() {
                    @Override
                    public void beforePoll(boolean idle) {
                        PhaseLoop.current().shutdown();
                    }
                })
                .start();

        assertThat(failureOf(listened.terminated())).isNull();
    }

    @Test
    void closingIgnoresKeepAlivesSkipsBeforeExitAndRunsWhatIsLeft() {
        LoopRun<KeepAlive> run = LoopRun.begin(PhaseLoop.builder(), running -> {
            running.onBeforeExit(() -> log.add("beforeExit"));
            return running.keepAlive();
        });
        run.loop().execute(() -> run.loop().setImmediate(() -> run.loop().queueCloseCallback(() -> log.add("left"))));
        run.loop().close();

        assertThat(run.awaitOutcome()).isNull();
        assertThat(log).containsExactly("left");
    }

    @Test
    void closingWaitsForOffloadedWork() {
        CompletableFuture<String> work = new CompletableFuture<>();
        CompletableFuture<String> result = loop.submit(() -> loop.offload(work::get));
        port.retainUntilClose(new CloseNotice() {
            @Override
            public void closing() {
                loop.setTimeout(() -> work.complete("done"), 0);
            }
        });
        loop.close();

        assertThat(result).isCompletedWithValue("done");
    }

    @Test
    void futuresThatCannotFinishHaveFailedWhenCloseReturns() {
        CompletableFuture<Void> sleeping = loop.submit(() -> loop.sleep(60_000));
        CompletableFuture<Object> pending =
                loop.submit(() -> Promise.withResolvers().promise());
        loop.close();

        assertThat(List.of(sleeping, pending)).allSatisfy(future -> {
            assertThat(future).isDone();
            assertThat(failureOf(future)).isInstanceOf(LoopClosedException.class);
        });
    }

    @Test
    void closeWaitsThroughAnInterruptAndKeepsTheFlag() {
        loop.schedulers().timers().execute(() -> log.add("ran"));
        Thread.currentThread().interrupt();
        loop.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(log).containsExactly("ran");
    }

    private CloseNotice notice(String name) {
        return new CloseNotice() {
            @Override
            public void closing() {
                log.add(name + (loop.inLoop() ? " closing" : " closing off the loop"));
            }

            @Override
            public void ended(LoopClosedException why) {
                log.add(name + " ended");
            }
        };
    }
}
