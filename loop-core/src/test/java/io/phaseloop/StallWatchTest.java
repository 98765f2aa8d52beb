package io.phaseloop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.phaseloop.internal.engine.Engine;
import io.phaseloop.internal.engine.LoopHost;
import io.phaseloop.internal.thread.Inbox;
import io.phaseloop.internal.thread.Mode;
import io.phaseloop.internal.thread.ThreadState;
import io.phaseloop.internal.watchdog.BacklogWatch;
import io.phaseloop.internal.watchdog.StallWatch;
import io.phaseloop.outside.Offenders;
import io.phaseloop.support.Waits;
import io.phaseloop.support.Warnings;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The test plays the watchdog on a clock of its own, so the machine's load cannot change what is seen. */
class StallWatchTest {
    private static final int LOOKS_IN_THRESHOLD = 8;
    private static final Duration DEFAULT_THRESHOLD =
            PhaseLoop.builder().options(Mode.STARTED, LoopClock.system()).stallThreshold();
    private static final int MANY_LOOKS = 3 * LOOKS_IN_THRESHOLD;

    private final Warnings warnings = new Warnings();
    private final Thread thread = new Thread(() -> this.host.runOnOwnThread(), "watched");
    private final Engine engine = new Engine(
            PhaseLoop.builder()
                    .name("watched")
                    .stallThreshold(Duration.ofDays(1))
                    .closeGracePeriod(Duration.ofMillis(1))
                    .options(Mode.STARTED, LoopClock.system()),
            thread,
            new ThreadState());
    private final PhaseLoop loop = new PhaseLoop(engine);
    private final LoopHost host = new LoopHost(engine, loop);
    private final StallWatch watch =
            new StallWatch(engine.thread, engine.runner, engine.activity, engine.binder, DEFAULT_THRESHOLD);
    private final Semaphore entered = new Semaphore(0);
    private final Semaphore release = new Semaphore(0);
    private long nowNanos;

    @BeforeEach
    void start() {
        thread.start();
    }

    @AfterEach
    void close() {
        release.release(1_000);
        loop.close();
        warnings.close();
    }

    static Stream<Arguments> chains() {
        return Stream.of(
                chain("a nextTick chain", "tickForever", Offenders::tickForever),
                chain("a microtask chain", "queueMicrotasksForever", Offenders::queueMicrotasksForever),
                chain("a nextTick and microtask chain", "alternateForever", Offenders::alternateForever),
                chain("a microtask chain", "resolveForever", loop -> Offenders.resolveForever()),
                chain("a nextTick chain", "executeForever", Offenders::executeForever));
    }

    private static Arguments chain(String diagnosis, String method, Consumer<PhaseLoop> start) {
        return arguments(diagnosis, method, start);
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("chains")
    void endlessChainGetsOneWarningThatNamesItsQueueAndMethod(
            String diagnosis, String method, Consumer<PhaseLoop> start) throws Exception {
        AtomicBoolean fired = new AtomicBoolean();
        begin(() -> {
            loop.setTimeout(() -> fired.set(true), 1);
            start.accept(loop);
        });

        for (int i = 0; i < MANY_LOOKS; i++) {
            long count = engine.runner.callbackCount();
            Waits.until("the chain goes on", () -> engine.runner.callbackCount() > count + 100);
            look(1);
        }

        assertThat(warnings.about(loop))
                .singleElement()
                .asString()
                .contains(diagnosis + " is starving", "setImmediate()", "Offenders.", method)
                .doesNotContain("blocking");
        assertThat(fired).isFalse();
    }

    @Test
    void blockedCallbackGetsOneWarningAtTheThreshold() {
        block();

        look(LOOKS_IN_THRESHOLD);
        assertThat(warnings.about(loop)).isEmpty();
        look(1);
        assertThat(warnings.about(loop))
                .singleElement()
                .asString()
                .contains("for 2000 ms: one callback is blocking it, in the POLL phase", "blockUntilReleased")
                .doesNotContain("chain");
        look(MANY_LOOKS);
        assertThat(warnings.about(loop)).hasSize(1);
    }

    @Test
    void blockedNextTickIsNotTakenForAChain() {
        loop.schedulers().nextTick().execute(this::waitForRelease);
        entered.acquireUninterruptibly();

        look(MANY_LOOKS);

        assertThat(warnings.about(loop)).singleElement().asString().contains("blocking it, in the NEXT_TICK phase");
    }

    @Test
    void eachStallGetsAWarningOfItsOwn() {
        block();
        look(MANY_LOOKS);
        loop.execute(this::waitForRelease);
        step();
        look(MANY_LOOKS);

        assertThat(warnings.about(loop)).hasSize(2);
    }

    @Test
    void longBatchIsNotTakenForAChainAlthoughEveryLookFindsANextTick() {
        loop.execute(() -> {
            for (int i = 0; i <= MANY_LOOKS; i++) {
                loop.setImmediate(() -> loop.nextTick(this::waitForRelease));
            }
        });
        entered.acquireUninterruptibly();

        lookAfterEachStep();

        assertThat(warnings.about(loop)).singleElement().asString().contains("a long batch of callbacks");
    }

    @Test
    void longQueueThatSchedulesNothingIsReportedWithTheStackFromOutside() {
        loop.execute(() -> {
            for (int i = 0; i <= MANY_LOOKS; i++) {
                loop.nextTick(this::waitForRelease);
            }
        });
        entered.acquireUninterruptibly();

        lookAfterEachStep();

        assertThat(warnings.about(loop)).singleElement().asString().contains("a nextTick chain", "blockUntilReleased");
    }

    @Test
    void idleLoopGetsNoWarningAndItsSleepDoesNotCountTowardsAStall() {
        Waits.until("the loop sleeps", engine.activity::isAsleep);
        look(MANY_LOOKS);
        block();
        look(LOOKS_IN_THRESHOLD);

        assertThat(warnings.about(loop)).isEmpty();
    }

    @Test
    void endlessImmediateChainGetsNoWarning() throws Exception {
        begin(() -> Offenders.yieldForever(loop));

        for (int i = 0; i < MANY_LOOKS; i++) {
            long iteration = loop.metrics().iterations();
            Waits.until("the loop turns", () -> loop.metrics().iterations() > iteration);
            look(1);
        }

        assertThat(warnings.about(loop)).isEmpty();
    }

    @Test
    void pauseOfTheWholeJvmIsNoStall() {
        block();
        look(1);
        nowNanos += Duration.ofMinutes(5).toNanos();
        look(2);

        assertThat(warnings.about(loop)).isEmpty();
    }

    @Test
    void fullInboxGetsOneWarningUntilItHasEmptied() {
        Inbox inbox = new Inbox(2);
        BacklogWatch backlog = new BacklogWatch(engine.state, inbox, engine.offloads, DEFAULT_THRESHOLD);
        for (int episode = 1; episode <= 2; episode++) {
            inbox.enqueue(() -> {});
            backlog.inspect(0);
            assertThat(warnings.about(loop)).hasSize(episode - 1);
            inbox.enqueue(() -> {});
            backlog.inspect(0);
            backlog.inspect(0);
            assertThat(warnings.about(loop)).hasSize(episode).allMatch(text -> text.contains("limit, with 2 tasks"));
            inbox.poll();
            inbox.poll();
            backlog.inspect(0);
        }
    }

    private void begin(Runnable start) throws InterruptedException {
        CountDownLatch begun = new CountDownLatch(1);
        loop.execute(() -> {
            start.run();
            begun.countDown();
        });
        begun.await();
    }

    private void block() {
        loop.execute(this::waitForRelease);
        entered.acquireUninterruptibly();
    }

    private void waitForRelease() {
        Offenders.blockUntilReleased(entered, release);
    }

    /** Lets the blocked callback return, and waits for the next to block. */
    private void step() {
        release.release();
        entered.acquireUninterruptibly();
    }

    private void lookAfterEachStep() {
        for (int i = 0; i < MANY_LOOKS; i++) {
            step();
            look(1);
        }
    }

    private void look(int times) {
        for (int i = 0; i < times; i++) {
            nowNanos += watch.napNanos();
            watch.inspect(nowNanos);
        }
    }
}
