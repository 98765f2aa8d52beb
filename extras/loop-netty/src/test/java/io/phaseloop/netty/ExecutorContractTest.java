package io.phaseloop.netty;

import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.channel.EventLoop;
import io.netty.util.concurrent.BlockingOperationException;
import io.netty.util.concurrent.FastThreadLocalThread;
import io.netty.util.concurrent.Future;
import io.netty.util.internal.ThreadExecutorMap;
import io.phaseloop.LoopDriver;
import io.phaseloop.Phase;
import io.phaseloop.PhaseLoop;
import io.phaseloop.Promise;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

@SuppressWarnings("FutureReturnValueIgnored")
class ExecutorContractTest {
    private final List<String> log = new ArrayList<>();

    @Test
    void tasksRunInOrderInThePollPhaseWithTheDrainAfterEach() {
        PhaseLoop.run(loop -> {
            EventLoop executor = NettyLoop.group(loop).next();
            loop.setImmediate(() -> log.add("immediate"));
            executor.execute(() -> {
                log.add("first in " + loop.phase());
                executor.execute(() -> log.add("third"));
                loop.nextTick(() -> log.add("tick"));
            });
            executor.execute(() -> log.add("second"));
            log.add("main");
        });
        assertThat(log).containsExactly("main", "first in POLL", "tick", "second", "third", "immediate");
    }

    @Test
    void taskFromAnotherThreadRunsBeforeALaterOneFromTheLoop() {
        PhaseLoop.run(loop -> {
            EventLoop executor = NettyLoop.group(loop).next();
            CompletableFuture.runAsync(() -> executor.execute(() -> log.add("foreign")))
                    .join();
            executor.execute(() -> log.add("own"));
        });
        assertThat(log).containsExactly("foreign", "own");
    }

    @Test
    void taskThatQueuesItselfDoesNotStarveTheOtherPhases() {
        PhaseLoop.run(loop -> {
            EventLoop executor = NettyLoop.group(loop).next();
            loop.setImmediate(() -> log.add("immediate"));
            executor.execute(new Runnable() {
                @Override
                public void run() {
                    if (log.isEmpty()) {
                        executor.execute(this);
                    }
                }
            });
        });
        assertThat(log).containsExactly("immediate");
    }

    @Test
    void failureOfATaskIsUncaughtAndThatOfASubmissionGoesToItsFuture() {
        List<Future<?>> futures = new ArrayList<>();
        PhaseLoop.builder()
                .onUncaughtException(failure -> log.add(failure.getMessage()))
                .run(loop -> {
                    LoopGroup group = NettyLoop.group(loop);
                    group.execute(() -> {
                        throw new IllegalStateException("executed");
                    });
                    futures.add(group.submit(() -> {
                        throw new IOException("submitted");
                    }));
                });
        assertThat(log).containsExactly("executed");
        assertThat(futures.get(0).cause()).hasMessage("submitted");
    }

    @Test
    void scheduledTasksAreTimersOnTheLoopsClock() {
        try (LoopDriver driver = PhaseLoop.builder().driver()) {
            PhaseLoop loop = driver.loop();
            EventLoop executor = NettyLoop.group(loop).next();
            var answer = executor.schedule(loop::phase, 1, HOURS);
            var never = executor.schedule(() -> log.add("never"), Long.MAX_VALUE, DAYS);
            executor.schedule(() -> log.add("cancelled"), 1, SECONDS).cancel(false);
            executor.schedule(() -> loop.nextTick(() -> log.add("tick")), 2, SECONDS);
            executor.schedule(() -> log.add("second"), 2, SECONDS);
            executor.schedule(() -> log.add("overdue"), -1, SECONDS);

            driver.advanceBy(Duration.ofMinutes(59));
            assertThat(answer.getDelay(SECONDS)).isEqualTo(60);
            assertThat(answer.isDone()).isFalse();
            assertThat(executor.ticker().nanoTime())
                    .isEqualTo(Duration.ofMinutes(59).toNanos());
            driver.advanceBy(Duration.ofMinutes(1));

            assertThat(answer.getNow()).isEqualTo(Phase.TIMERS);
            assertThat(answer.compareTo(never)).isNegative();
            assertThat(log).containsExactly("overdue", "tick", "second");
        }
    }

    @Test
    void periodicTaskRepeatsUntilItFailsOrIsCancelled() {
        try (LoopDriver driver = PhaseLoop.builder().driver()) {
            EventLoop executor = NettyLoop.group(driver.loop()).next();
            Runnable note = () -> log.add("at " + executor.ticker().nanoTime() / 1_000_000);
            Future<?> rate = executor.scheduleAtFixedRate(note, 5, 10, MILLISECONDS);
            driver.advanceBy(Duration.ofMillis(30));
            rate.cancel(false);
            Future<?> delay = executor.scheduleWithFixedDelay(
                    () -> {
                        note.run();
                        if (log.size() == 5) {
                            throw new IllegalStateException("enough");
                        }
                    },
                    1,
                    20,
                    MILLISECONDS);
            driver.advanceBy(Duration.ofSeconds(1));

            assertThat(log).containsExactly("at 5", "at 15", "at 25", "at 31", "at 51");
            assertThat(delay.cause()).hasMessage("enough");
        }
    }

    @Test
    void anotherThreadMayScheduleAndCancel() throws Exception {
        try (PhaseLoop loop = Loopback.startLoop()) {
            LoopGroup group = NettyLoop.group(loop);
            assertThat(group.schedule(() -> log.add("cancelled"), 1, HOURS).cancel(false))
                    .isTrue();
            assertThat(group.schedule(loop::phase, 1, MILLISECONDS).get()).isEqualTo(Phase.TIMERS);
        }
    }

    @Test
    void scheduledTaskNeitherKeepsARunAliveNorProlongsClosing() throws Exception {
        List<Future<?>> futures = new ArrayList<>();
        PhaseLoop.run(loop -> futures.add(NettyLoop.group(loop).schedule(() -> {}, 1, HOURS)));
        try (PhaseLoop loop =
                PhaseLoop.builder().closeGracePeriod(Duration.ofDays(1)).start()) {
            LoopGroup group = NettyLoop.group(loop);
            futures.add(group.schedule(() -> {}, 1, HOURS));
            futures.add(group.scheduleAtFixedRate(() -> {}, 0, 1, MILLISECONDS));
            group.submit(() -> {}).get();
        }
        assertThat(futures).hasSize(3).allMatch(Future::isCancelled);
    }

    @Test
    void tasksAreAdmittedUntilTheLoopEnds() throws Exception {
        CompletableFuture<Void> release = new CompletableFuture<>();
        LoopGroup group;
        try (PhaseLoop loop = Loopback.startLoop()) {
            group = NettyLoop.group(loop);
            loop.submit(() -> {
                        loop.offload(release::join);
                        return Promise.resolve(1);
                    })
                    .get();
            loop.shutdown();
            assertThat(group.submit(() -> "closing").get()).isEqualTo("closing");
            release.complete(null);
        }
        assertThat(group.isTerminated()).isTrue();
        assertThatThrownBy(() -> group.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
        assertThatThrownBy(() -> group.schedule(() -> {}, 1, SECONDS)).isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void taskThatRacesWithTheEndRunsOnceOrIsRefused() {
        for (int round = 0; round < 100; round++) {
            AtomicInteger ran = new AtomicInteger();
            int accepted = 0;
            try (PhaseLoop loop = Loopback.startLoop()) {
                LoopGroup group = NettyLoop.group(loop);
                loop.shutdown();
                for (; accepted < 1000; accepted++) {
                    group.execute(ran::incrementAndGet);
                }
            } catch (RejectedExecutionException ended) {
                assertThat(ended).hasMessageContaining("takes no more work");
            }
            assertThat(ran).hasValue(accepted);
        }
    }

    @Test
    void groupTerminatesAfterItsQuietPeriodAndLeavesTheLoopRunning() {
        try (LoopDriver driver = PhaseLoop.builder().driver()) {
            LoopGroup group = NettyLoop.group(driver.loop());
            LoopGroup other = NettyLoop.group(driver.loop());
            Future<?> scheduled = group.schedule(() -> {}, 1, SECONDS);
            Future<?> termination = group.shutdownGracefully(2, 15, SECONDS);
            assertThat(group.isShuttingDown()).isTrue();

            driver.advanceBy(Duration.ofMillis(1500));
            group.execute(() -> log.add("in the quiet period"));
            driver.advanceBy(Duration.ofMillis(1999));
            assertThat(group.isShutdown()).isFalse();
            driver.advanceBy(Duration.ofMillis(1));

            assertThat(termination.isSuccess()).isTrue();
            assertThat(scheduled.isCancelled()).isTrue();
            assertThatThrownBy(() -> group.execute(() -> {})).isInstanceOf(RejectedExecutionException.class);
            other.execute(() -> log.add("other group"));
            driver.advanceBy(Duration.ZERO);
            assertThat(log).containsExactly("in the quiet period", "other group");
            assertThat(driver.loop().isShutdown()).isFalse();
        }
    }

    @Test
    void groupThatIsNeverQuietTerminatesAtItsTimeout() {
        try (LoopDriver driver = PhaseLoop.builder().driver()) {
            LoopGroup group = NettyLoop.group(driver.loop());
            group.shutdownGracefully(2, 5, SECONDS);
            for (int second = 0; second < 5; second++) {
                group.execute(() -> {});
                driver.advanceBy(Duration.ofSeconds(1));
            }
            assertThat(group.isTerminated()).isTrue();
        }
    }

    @Test
    void groupOnALoopThatHasEndedIsTerminated() {
        PhaseLoop loop = PhaseLoop.start();
        loop.close();
        assertThat(NettyLoop.group(loop).isTerminated()).isTrue();
    }

    @Test
    void nettyKnowsTheThreadAsAnEventLoops() throws Exception {
        try (PhaseLoop loop = Loopback.startLoop()) {
            EventLoop executor = NettyLoop.group(loop).next();
            assertThat(executor.inEventLoop()).isFalse();
            assertThat(executor.submit(Thread::currentThread).get().getName()).isEqualTo(loop.name());
            assertThat(executor.submit(ThreadExecutorMap::currentExecutor).get())
                    .isSameAs(executor);
            assertThat(executor.submit(FastThreadLocalThread::currentThreadWillCleanupFastThreadLocals)
                            .get())
                    .isTrue();
        }
        PhaseLoop.run(NettyLoop::group);
        assertThat(ThreadExecutorMap.currentExecutor()).isNull();
    }

    @Test
    void waitingOnTheLoopsOwnThreadIsAnError() {
        PhaseLoop.run(loop -> {
            LoopGroup group = NettyLoop.group(loop);
            assertThatThrownBy(() -> group.submit(() -> {}).sync()).isInstanceOf(BlockingOperationException.class);
            assertThatIllegalStateException().isThrownBy(() -> group.awaitTermination(1, HOURS));
        });
    }

    @Test
    void badArgumentsAreNamed() {
        assertThatIllegalArgumentException().isThrownBy(NettyLoop::group).withMessageContaining("at least one loop");
        PhaseLoop.run(loop -> {
            LoopGroup group = NettyLoop.group(loop);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> NettyLoop.group(loop, loop))
                    .withMessageContaining("each once");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> group.scheduleAtFixedRate(() -> {}, 0, 0, SECONDS))
                    .withMessageContaining("period of 0");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> group.shutdownGracefully(2, 1, SECONDS))
                    .withMessageContaining("quiet period");
        });
    }
}
